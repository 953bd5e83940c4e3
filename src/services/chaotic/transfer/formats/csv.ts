import { Readable } from "node:stream"
import { CsvError, parse } from "csv-parse"
import { parse as parseText } from "csv-parse/sync"
import { linesOf } from "../../../../engine/transfer/lines.js"
import { badFile } from "../../../../schemas/chaotic/transfer.js"
import { inMegabytes, maxImportRecordBytes, maxListItems } from "../../../../schemas/limits.js"
import { type Vocabulary, wordOf } from "../vocabulary.js"

export interface Layout {
  readonly delimiter: string
  /** The number of the header's line. */
  readonly line: number
  readonly header: ReadonlyArray<string>
  /** A shorter row than this has lost more than empty cells at its end. */
  readonly fewestCells: number
}

const delimiters = [",", ";", "\t", "|"]
const linesSearched = 50

const cellsIn = (line: string, delimiter: string): ReadonlyArray<string> => {
  try {
    return (parseText(line, { delimiter, trim: true })[0] as Array<string> | undefined) ?? []
  } catch {
    return []
  }
}

/** Finds the header, below any title, as the early line that has a title column and the most others that we know. */
export const findLayout = (start: string, vocabulary: Vocabulary): Layout | undefined => {
  const candidates = start.split("\n", linesSearched).flatMap((text, index) =>
    delimiters.map((delimiter) => {
      const header = cellsIn(text, delimiter)
      const fields = header.map((name) => vocabulary.meaning("column", name))
      const essential = fields.findLastIndex((field) => field === "id" || field === "title" || field === "status")
      const score = fields.includes("title") ? new Set(fields.filter(Boolean)).size : 0
      return {
        delimiter,
        line: index + 1,
        header,
        fewestCells: essential + 1,
        score: score && score + header.length / 1e4
      }
    })
  )
  const best = candidates.reduce((best, candidate) => (candidate.score > best.score ? candidate : best))
  return best.score > 0 ? best : undefined
}

async function* textBelow(path: string, headerLine: number) {
  for await (const { first, lines } of linesOf(path)) {
    const below = lines.slice(Math.max(0, headerLine + 1 - first))
    if (below.length > 0) yield `${below.join("\n")}\n`
  }
}

export interface TableRow {
  readonly row: string
  readonly cells: ReadonlyArray<string>
}

const rowsPerPiece = 200
const quoting = "A cell that holds a separator, a line break or a quote goes in quotes, with its own quotes doubled."

/** The rows below the header, without those that are empty or repeat it. */
export async function* tableRowsOf(path: string, { delimiter, line, header, fewestCells }: Layout) {
  let next = line + 1
  const keep = (cells: Array<string>, { lines }: { readonly lines: number }): TableRow | undefined => {
    const row = `line ${next}`
    next = line + lines + 1
    const filled = cells.findLastIndex((cell) => cell.trim() !== "") + 1
    if (filled === 0) return undefined
    if (filled > header.length || cells.length < Math.max(fewestCells, header.length / 2)) {
      throw badFile(row, `the row has ${cells.length} cells, and the header has ${header.length}.`, quoting)
    }
    const isHeader =
      filled > 1 && cells.slice(0, 5).every((cell, column) => wordOf(cell) === wordOf(header[column] ?? ""))
    return isHeader ? undefined : { row, cells }
  }
  const parser = parse({
    delimiter,
    record_delimiter: "\n",
    relax_column_count: true,
    trim: true,
    // Separators do not count towards the size, so past this many cells they are taken for text.
    ignore_last_delimiters: header.length + maxListItems,
    max_record_size: maxImportRecordBytes,
    // Rows are taken as they are parsed, so that a fault further on is reported at its own line.
    on_record: (cells, info) => keep(cells, info) as unknown as Array<string>
  })
  const piece: Array<TableRow> = []
  try {
    for await (const row of Readable.from(textBelow(path, line)).compose(parser)) {
      if (piece.push(row) === rowsPerPiece) yield piece.splice(0)
    }
  } catch (cause) {
    if (!(cause instanceof CsvError)) throw cause
    const unended = `the row does not end within the ${inMegabytes(maxImportRecordBytes)} limit.`
    const fault = cause.code === "CSV_MAX_RECORD_SIZE" ? unended : "a quote is misplaced or never closed."
    throw badFile(`line ${next}`, fault, quoting)
  }
  yield piece
}
