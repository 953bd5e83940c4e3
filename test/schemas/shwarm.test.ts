import * as Either from "effect/Either"
import * as fc from "effect/FastCheck"
import { expect, test } from "vitest"
import { isNodePath, parseNode } from "../../src/schemas/shwarm/addresses.js"
import { parseFileLink, parsePeerLink, parseRepoLink } from "../../src/schemas/shwarm/links.js"
import { holdsKey, secretsIn, withoutKeys } from "../../src/schemas/shwarm/secrets.js"
import { fuzzing, mutatedText, runs, soup } from "../support/fuzz.js"
import { filled } from "../support/sizes.js"

const sometimes = <A>(part: fc.Arbitrary<A>) => fc.option(part, { nil: undefined, freq: 2 })
const hex = (length: number) => fc.hexaString({ minLength: length, maxLength: length })
const withMark = (mark: string, part: unknown) => (part === undefined ? "" : `${mark}${part}`)

const label = sometimes(fc.stringMatching(/^[a-zé#@][a-z #@.]{0,10}$/))
const url = fc.webUrl({ validSchemes: ["https"], withQueryParameters: true })
const labelled = (link) => (link.label === undefined ? "" : `${link.label}=`)
const segment = fc.stringMatching(/^[a-z0-9]{2,6}-[a-z0-9]{1,4}$/)

const grammars = {
  "file link": {
    parse: parseFileLink,
    values: fc.record({ label, url, sha256: sometimes(hex(64)) }),
    print: (link) => labelled(link) + link.url + withMark("#sha256=", link.sha256),
    words: ["https://", "example.com", "user:pw@", "#sha256=", "a".repeat(64), "log="]
  },
  "repository link": {
    parse: parseRepoLink,
    values: fc.record({
      label,
      repo: url,
      commit: fc.oneof(hex(40), hex(64)),
      path: sometimes(fc.stringMatching(/^[a-z/:@=]{1,9}$/))
    }),
    print: (link) => `${labelled(link)}${link.repo}@${link.commit}${withMark(":", link.path)}`,
    words: ["https://", "example.com", "user:pw@", `@${"a".repeat(40)}`, ":src", "code="]
  },
  node: {
    parse: parseNode,
    values: fc.record({
      origin: sometimes(fc.constantFrom("https://example.com", "http://127.0.0.1:8080")),
      path: fc.array(segment, { minLength: 1, maxLength: 4 }).map((segments) => segments.join("/")),
      submission: sometimes(fc.integer({ min: 1, max: 999_999_999 })),
      post: sometimes(fc.stringMatching(/^p_[a-z0-9]{1,9}$/))
    }),
    print: ({ origin, path, submission, post }) =>
      (origin ? `${origin}/w/` : "") + path + withMark("/s/", submission) + withMark("#", post),
    words: ["https://example.com", "/w/", "goal", "/s/", "1", "/log", "/..", "%2f", "#p_1"]
  }
}

test.each(Object.entries(grammars))("a %s reads back as it was written", fuzzing, (_, { parse, values, print }) =>
  fc.assert(
    fc.property(values, (value) => void expect(Either.getOrThrow(parse(print(value)))).toEqual(value)),
    runs(200)
  )
)

test.each(Object.entries(grammars))("any text is a whole, sound %s, or is refused", fuzzing, (name, grammar) => {
  const { parse, values, print, words } = grammar
  fc.assert(
    fc.property(fc.oneof(soup(words), mutatedText(values.map(print), words)), (text) => {
      const result = parse(text)
      if (Either.isLeft(result)) {
        return void expect(result.left).toMatchObject({ _tag: "UsageError", hint: expect.stringMatching(/\w/) })
      }
      const value = result.right
      expect(Either.getOrThrow(parse(print(value)))).toEqual(value)
      if (name === "node") return void expect(isNodePath(value.path)).toBe(true)
      // No part of what was typed is dropped, and every reader of the address takes it for the same one.
      expect(print(value).toLowerCase()).toBe(text.trim().toLowerCase())
      expect(value.url ?? value.repo).toMatch(/^https:\/\/[^\p{Cc}\\/@?#]+([/?#]\P{Cc}*)?$/iu)
    }),
    runs(1000)
  )
})

test("megabytes that almost match are read in one pass", () => {
  expect(parseRepoLink(`https://example.com/${filled(`@${"a".repeat(40)}:`)}\nx`)._tag).toBe("Left")
  expect(parseFileLink(`https://example.com/${filled("#sha256=")}`)._tag).toBe("Left")
  expect(parsePeerLink(filled("a="))).toBeUndefined()
  for (const piece of ["a-", "/s/1", "#p_a"]) expect(parseNode(filled(piece))._tag).toBe("Left")
  for (const piece of ["shwarm_sk_a.", `shwarm_sk_${"a-".repeat(40)}`]) {
    expect([secretsIn(filled(piece)), holdsKey(filled(piece), undefined)]).toEqual([[], false])
    expect(withoutKeys(filled(piece))).not.toContain("shwarm_sk_")
  }
})
