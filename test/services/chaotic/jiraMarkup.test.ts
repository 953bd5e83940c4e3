import * as fc from "effect/FastCheck"
import { expect, test } from "vitest"
import { jiraToMarkdown } from "../../../src/services/chaotic/transfer/formats/jiraMarkup.js"
import { fuzzing, runs, soup } from "../../support/fuzz.js"

const convert = (text: string) => jiraToMarkdown(text, (account) => account)
const marks = [
  "{code}",
  "{noformat}",
  "{{",
  "}}",
  "*",
  "# ",
  "\nh2. ",
  "\nbq. ",
  "||",
  "|",
  "[~",
  "|https://x]",
  "$&",
  "`"
]
const markup = soup([...marks, "WORD"])

test("no word is lost from any markup", fuzzing, () =>
  fc.assert(
    fc.property(markup, (text) => void expect(convert(text).match(/WORD/g)).toEqual(text.match(/WORD/g))),
    runs(1000)
  )
)

test("any code stays as it is, inside one fence", fuzzing, () =>
  fc.assert(
    fc.property(soup([...marks.slice(1), "\n```\n"]), (code) => {
      const [, fence, inside] = /^\n(`{3,})\n(.*)\n\1\n$/s.exec(convert(`{code}\n${code}\n{code}`))
      expect([inside, inside.includes(fence)]).toEqual([code, false])
    }),
    runs(300)
  )
)
