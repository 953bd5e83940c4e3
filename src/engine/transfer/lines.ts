import { createReadStream } from "node:fs"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import { Invalid } from "../../schemas/chaotic/errors.js"
import { badFile, checked, formatVersion, Header } from "../../schemas/chaotic/transfer.js"
import { inMegabytes, jsonIsTooDeep, maxImportRecordBytes, tooDeep } from "../../schemas/limits.js"

// Files are read by plain generators, a piece at a time. They throw `badFile`, which `reading` makes a failure again.

const failureFrom = (cause: unknown) => (cause instanceof Invalid ? Effect.fail(cause) : Effect.die(cause))

export const reading = <A>(read: (signal: AbortSignal) => A | Promise<A>) =>
  Effect.catchAll(Effect.tryPromise({ try: async (signal) => read(signal), catch: (cause) => cause }), failureFrom)

export const forEachPiece = <A, E>(pieces: AsyncGenerator<A>, use: (piece: A) => Effect.Effect<unknown, E>) =>
  Effect.gen(function* () {
    while (true) {
      const next = yield* reading(() => pieces.next())
      if (next.done) return
      yield* use(next.value)
    }
  }).pipe(Effect.ensuring(Effect.promise(() => pieces.return(undefined))))

/** A piece's records are written together, and much of what a statement costs is the same for few rows as for many. */
const pieceBytes = 512 * 1024

/** A UTF-8 file's text, without its byte order mark, and with `\n` for every kind of line end. */
export async function* textOf(path: string) {
  const decoder = new TextDecoder("utf-8", { fatal: true })
  try {
    let isAfterReturn = false
    for await (const bytes of createReadStream(path, { highWaterMark: pieceBytes })) {
      const text = decoder.decode(bytes, { stream: true })
      yield text.slice(Number(isAfterReturn && text.startsWith("\n"))).replace(/\r\n?/g, "\n")
      isAfterReturn = text.endsWith("\r")
    }
    yield decoder.decode()
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException
    throw code === "ERR_ENCODING_INVALID_ENCODED_DATA"
      ? badFile(null, `${path} is not UTF-8 text.`, "Save it as UTF-8, then import it again.")
      : badFile(null, `Cannot read ${path}: ${message}.`, "Check the path and its permissions.")
  }
}

export const recordTooLarge = (row: string) =>
  badFile(row, `the record is over the ${inMegabytes(maxImportRecordBytes)} limit.`)

export const recordTooDeep = (row: string) => badFile(row, `the record ${tooDeep}.`)

/** Whole lines, and the number of the first of them. */
export async function* linesOf(path: string) {
  let first = 1
  let rest = ""
  for await (const text of textOf(path)) {
    const lines = text.split("\n")
    lines[0] = rest + lines[0]
    rest = lines.pop() ?? ""
    if (lines.length > 0) yield { first, lines }
    first += lines.length
    if (rest.length > maxImportRecordBytes) throw recordTooLarge(`line ${first}`)
  }
  if (rest !== "") yield { first, lines: [rest] }
}

export interface Located {
  /** Such as `line 12`. */
  readonly row: string
  readonly value: Readonly<Record<string, unknown>>
}

export const asObject = (row: string, value: unknown): Located => {
  if (Predicate.isRecord(value)) return { row, value }
  throw badFile(row, "expected a JSON object.")
}

const parseLine = (row: string, line: string) => {
  if (jsonIsTooDeep(line)) throw recordTooDeep(row)
  try {
    return JSON.parse(line) as unknown
  } catch {
    throw /^(<{7}|={7}|>{7})/.test(line)
      ? badFile(row, "this is the marker of a merge conflict.", "Resolve the conflict, then import the file again.")
      : badFile(row, "this is not valid JSON, or it is cut short.")
  }
}

export async function* jsonLinesOf(path: string) {
  for await (const { first, lines } of linesOf(path)) {
    yield lines.flatMap((line, index) => {
      const row = `line ${first + index}`
      // `trim` also takes the byte order mark that joining two files leaves.
      const text = line.trim()
      return text === "" ? [] : [asObject(row, parseLine(row, text))]
    })
  }
}

export const headerOf = async (path: string) => {
  for await (const [first] of jsonLinesOf(path)) {
    if (first === undefined) continue
    const { version } = first.value
    if (Predicate.isNumber(version) && version > formatVersion) {
      const fault = `The file has version ${version}, and this release reads up to ${formatVersion}.`
      throw badFile(null, fault, "Upgrade workgate.")
    }
    return checked(Header)(first.row, first.value)
  }
  throw badFile(null, "The file is empty.")
}

/** The records between the header and the last line, without which the file must have been cut short. */
export async function* recordsOf(path: string) {
  let seen = 0
  let hasEnded = false
  for await (const lines of jsonLinesOf(path)) {
    yield lines.filter(({ row, value }) => {
      if (hasEnded) throw badFile(row, "the file goes on after its last line.", "Import one export at a time.")
      hasEnded = value.end === true
      return seen++ > 0 && !hasEnded
    })
  }
  if (!hasEnded) throw badFile(null, "The file is cut short: its last line is missing.", "Export it again.")
}
