import { JSONParser, TokenType } from "@streamparser/json"
import {
  asObject,
  jsonLinesOf,
  type Located,
  recordTooDeep,
  recordTooLarge,
  textOf
} from "../../../../engine/transfer/lines.js"
import { badFile } from "../../../../schemas/chaotic/transfer.js"
import { maxImportRecordBytes, maxNesting } from "../../../../schemas/limits.js"

/** Where the records are in a file that starts like this; none if there is one on each line. */
const pathsIn = (start: string) => {
  if (/^\s*\[/.test(start)) return ["$.*"]
  const [firstLine = ""] = start.trimStart().split("\n", 1)
  if (/^\s*\{(\s*"\w+":\s*("[^"]*"|\w+),)*\s*"(items|issues)":\s*\[/.test(start)) return ["$.items.*", "$.issues.*"]
  return firstLine.trim() === "{" ? ["$"] : undefined
}

async function* documentsOf(path: string, paths: Array<string>) {
  const parser = new JSONParser({ paths, keepStack: false, separator: "" })
  const found: Array<Located> = []
  let count = 0
  let unfinished = 0
  let depth = 0
  parser.onToken = ({ token }) => {
    if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) depth--
    if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) depth++
    if (depth > maxNesting) throw recordTooDeep(`record ${count + 1}`)
  }
  parser.onValue = ({ value }) => {
    unfinished = 0
    found.push(asObject(`record ${++count}`, value))
  }
  const feed = (step: () => void) => {
    try {
      step()
    } catch (cause) {
      throw cause instanceof Error && "_tag" in cause
        ? cause
        : badFile(`record ${count + 1}`, "this is not valid JSON, or it is cut short.")
    }
    return found.splice(0)
  }
  for await (const text of textOf(path)) {
    unfinished += text.length
    if (unfinished > maxImportRecordBytes) throw recordTooLarge(`record ${count + 1}`)
    yield feed(() => parser.write(text))
  }
  yield feed(() => parser.end())
}

/** The objects in a file of JSON lines, in an array, or in an object's `items` or `issues`. */
export const jsonRecordsOf = (path: string, start: string) => {
  const paths = pathsIn(start)
  return paths ? documentsOf(path, paths) : jsonLinesOf(path)
}
