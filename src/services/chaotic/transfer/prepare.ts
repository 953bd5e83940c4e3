import * as fs from "node:fs"
import { join } from "node:path"
import { buffer } from "node:stream/consumers"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { forEachPiece, headerOf, reading, textOf } from "../../../engine/transfer/lines.js"
import { makeRemarks, type Remarks } from "../../../engine/transfer/merge.js"
import { timestamp } from "../../../schemas/chaotic/fields.js"
import {
  badFile,
  formatName,
  formatVersion,
  type Header,
  lastLine,
  type Source
} from "../../../schemas/chaotic/transfer.js"
import { maxImportBytes } from "../../../schemas/limits.js"
import { type Draft, makeTranslator, type ReadingOptions } from "./draft.js"
import { makeSpool, tooLarge } from "./spool.js"
import { makeVocabulary, type Vocabulary } from "./vocabulary.js"

/** `workgate` is our own export, and `chaotic` the original server's database. */
type Format = Source | typeof formatName | "chaotic"

export interface PrepareOptions extends ReadingOptions {
  /** Recognised from the file when it is not given. */
  readonly from: Format | undefined
  readonly onProgress: (records: number) => void
}

type Found =
  | { readonly format: typeof formatName | "chaotic" }
  | {
      readonly format: Source
      readonly drafts: (vocabulary: Vocabulary, remarks: Remarks) => AsyncIterable<ReadonlyArray<Draft>>
    }

const unknownFormat = (path: string, hint: string) => badFile(null, `Cannot tell what format ${path} has.`, hint)

const startOf = async (path: string) => {
  for await (const text of textOf(path)) return text.slice(0, 65_536)
  return ""
}

const recogniseJson = async (path: string, start: string, from: Format | undefined): Promise<Found> => {
  const { jsonRecordsOf } = await import("./formats/json.js")
  const formatOf = async () => {
    for await (const [first] of jsonRecordsOf(path, start)) {
      if (first === undefined) continue
      if (first.value.format === formatName) return formatName
      if (["number", "stateReason", "createdAt", "body", "state"].some((name) => name in first.value)) return "github"
      if (["title", "_schema", "_type", "issue_type"].some((name) => name in first.value)) return "beads"
      throw unknownFormat(path, "Its first record has no title. Name the format with --from.")
    }
    return "beads"
  }
  const format = from ?? (await formatOf())
  if (format === "github") {
    const { githubDrafts } = await import("./formats/github.js")
    return { format, drafts: (vocabulary, remarks) => githubDrafts(jsonRecordsOf(path, start), vocabulary, remarks) }
  }
  if (format !== "beads") return { format: formatName }
  const { beadsDrafts } = await import("./formats/beads.js")
  return { format, drafts: (_, remarks) => beadsDrafts(path, jsonRecordsOf(path, start), remarks) }
}

const beadsFiles = ["issues.jsonl", "beads.jsonl", "bd.jsonl"].flatMap((name) => [name, `.beads/${name}`])

const recogniseFolder = async (folder: string, options: PrepareOptions): Promise<Found> => {
  const { backlogDrafts, isBacklogFolder } = await import("./formats/backlog.js")
  const beads = beadsFiles.map((name) => join(folder, name)).find((file) => fs.existsSync(file))
  if (beads && (options.from ?? "beads") === "beads") return recognise(beads, options)
  const root = ["backlog", ".backlog", ""].map((name) => join(folder, name)).find(isBacklogFolder)
  if (root && (options.from ?? "backlog") === "backlog") {
    return { format: "backlog", drafts: (_, remarks) => backlogDrafts(root, remarks) }
  }
  throw unknownFormat(folder, "Name a Backlog.md folder, or a file. For beads, write one with: bd export -o FILE")
}

const recognise = async (path: string, options: PrepareOptions): Promise<Found> => {
  const { from } = options
  const stat = fs.statSync(path)
  if (stat.isDirectory()) return recogniseFolder(path, options)
  if (from === "backlog") throw badFile(null, `${path} is not a folder.`, "Name the backlog folder.")
  if (stat.size > maxImportBytes) throw tooLarge()
  const magic = await buffer(fs.createReadStream(path, { end: 15 })).catch(() => Buffer.alloc(0))
  if (from === "chaotic" || magic.toString() === "SQLite format 3\0") return { format: "chaotic" }
  if (magic.toString("latin1").startsWith("PK\x03\x04")) {
    throw badFile(null, `${path} is a workbook or a zip file.`, "Save its table as CSV in UTF-8, and import that.")
  }

  const start = await startOf(path)
  if (start.trim() === "") throw badFile(null, `${path} is empty.`, "Export it again.")
  const isTable = from === "linear" || from === "jira" || from === "csv"
  if (from ? !isTable : /^\s*([[{]\s*[[\]{"]|<{7})/.test(start)) return recogniseJson(path, start, from)

  const [{ findLayout }, { sourceOfTable, tableDrafts }] = await Promise.all([
    import("./formats/csv.js"),
    import("./formats/table.js")
  ])
  const layout = findLayout(start, makeVocabulary(options.mappings))
  if (layout === undefined) {
    throw unknownFormat(path, 'If it is a table, name its title column, as in --map "Resumen=title".')
  }
  const format = isTable ? from : sourceOfTable(layout)
  return { format, drafts: (vocabulary) => tableDrafts(path, layout, format, vocabulary) }
}

const spoolRecords = Effect.fnUntraced(function* (
  header: Header,
  pieces: AsyncGenerator<ReadonlyArray<object>>,
  onProgress: PrepareOptions["onProgress"]
) {
  const { path, write } = yield* makeSpool
  let count = 0
  yield* write(`${JSON.stringify(header)}\n`)
  yield* forEachPiece(pieces, (records) => {
    count += records.length
    onProgress(count)
    return write(records.map((record) => `${JSON.stringify(record)}\n`).join(""))
  })
  yield* write(`${lastLine}\n`)
  return path
})

/**
 * Reads a file or folder in any format that we know, and succeeds with a file of the records that the engine imports,
 * which lasts as long as the scope. Most faults are found here, before the tracker is touched.
 */
export const prepareImport = Effect.fnUntraced(function* (path: string, options: PrepareOptions) {
  const found = yield* reading(() => recognise(path, options))
  const { format } = found
  const stamp = { format: formatName, version: formatVersion } as const

  if ("drafts" in found) {
    const now = timestamp(yield* Clock.currentTimeMillis)
    let { dates } = options
    while (true) {
      const remarks = makeRemarks()
      const { vocabulary, translate, finish } = makeTranslator({ ...options, dates }, remarks, now)
      const drafts = found.drafts(vocabulary, remarks)
      async function* issues() {
        for await (const piece of drafts) yield piece.flatMap((draft) => translate(draft) ?? [])
      }
      const file = yield* spoolRecords(
        { ...stamp, scope: "issues", source: found.format },
        issues(),
        options.onProgress
      )
      dates = yield* reading(finish)
      if (dates === undefined) return { format, file, isWholeStore: false, remarks }
    }
  }

  const remarks = makeRemarks()
  if (format === formatName) {
    const { scope } = yield* reading(() => headerOf(path))
    return { format, file: path, isWholeStore: scope === "store", remarks }
  }
  async function* rows() {
    yield* (await import("./formats/original.js")).originalRecords(path, remarks)
  }
  const file = yield* spoolRecords({ ...stamp, scope: "store" }, rows(), options.onProgress)
  return { format, file, isWholeStore: true, remarks }
})
