import * as fs from "node:fs"
import { join } from "node:path"
import { buffer } from "node:stream/consumers"
import { textOf } from "../../../engine/transfer/lines.js"
import type { Remarks } from "../../../engine/transfer/merge.js"
import { badFile, formatName, type Source } from "../../../schemas/chaotic/transfer.js"
import { maxImportBytes } from "../../../schemas/limits.js"
import type { Draft } from "./draft.js"
import { tooLarge } from "./spool.js"
import type { ReadingOptions } from "./translate.js"
import { makeVocabulary, type Vocabulary } from "./vocabulary.js"

/** `workgate` is our own export, and `chaotic` the original server's database. */
type Format = Source | typeof formatName | "chaotic"

export interface RecogniseOptions extends Pick<ReadingOptions, "mappings"> {
  /** Recognised from the file when it is not given. */
  readonly from: Format | undefined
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
  return {
    format,
    drafts: (vocabulary, remarks) => beadsDrafts(path, () => jsonRecordsOf(path, start), vocabulary, remarks)
  }
}

const beadsFiles = ["issues.jsonl", "beads.jsonl", "bd.jsonl"].flatMap((name) => [name, `.beads/${name}`])

const recogniseFolder = async (folder: string, options: RecogniseOptions): Promise<Found> => {
  const { backlogDrafts, isBacklogFolder } = await import("./formats/backlog.js")
  const beads = beadsFiles.map((name) => join(folder, name)).find((file) => fs.existsSync(file))
  if (beads && (options.from ?? "beads") === "beads") return recognise(beads, options)
  const root = ["backlog", ".backlog", ""].map((name) => join(folder, name)).find(isBacklogFolder)
  if (root && (options.from ?? "backlog") === "backlog") {
    return { format: "backlog", drafts: (_, remarks) => backlogDrafts(root, remarks) }
  }
  throw unknownFormat(folder, "Name a Backlog.md folder, or a file. For beads, write one with: bd export -o FILE")
}

/** The format of a file or folder, and for another tracker's, the way to read it. */
export const recognise = async (path: string, options: RecogniseOptions): Promise<Found> => {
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
