import * as Effect from "effect/Effect"
import type { Span, Style, Table, View } from "../schemas/view.js"

export interface Canvas {
  readonly colour: boolean
  readonly columns: number | undefined
}

// Controls (bar tab and line feed), line and paragraph separators, and the marks that reorder text.
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const harmful = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g

/** Replaces whatever could move the cursor, change colours or reorder text with U+FFFD. Line feeds and tabs stay. */
export const harmless = (text: string) => text.replaceAll("\r\n", "\n").replace(harmful, "\uFFFD")

/** The same value, with the characters that `JSON.stringify` leaves raw but a terminal would obey escaped. */
export const harmlessJson = (value: unknown, indent?: number) =>
  JSON.stringify(value ?? null, undefined, indent).replace(
    harmful,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`
  )

const oneLine = (span: Span) => harmless(typeof span === "string" ? span : span.text).replace(/[\n\t]/g, " ")

const codes: Record<Style, number> = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 }

const paint = (canvas: Canvas, span: Span, text: string) =>
  canvas.colour && typeof span !== "string" && text !== "" ? `\u001b[${codes[span.style]}m${text}\u001b[0m` : text

const gap = "  "
const narrowestColumn = 8

// Unicode's width tables take longer to load than most commands take to run, so they wait for text that needs them.
const needsWidthTables = (text: string) => /[^ -~\u00a1-\u00ac\u00ae-\u02ff\u2010-\u2027]/.test(text)

const shorten = (text: string, room: number, widthOf: (text: string) => number) => {
  if (!needsWidthTables(text)) return text.length <= room ? text : `${text.slice(0, room - 1)}…`
  let kept = ""
  let used = 0
  let fitsWithEllipsis = ""
  // No cluster that fits a terminal is longer than this, and segmenting all of a huge text is slow.
  for (const { segment } of new Intl.Segmenter().segment(text.slice(0, (room + 1) * 32))) {
    used += widthOf(segment)
    if (used > room) break
    kept += segment
    if (used < room) fitsWithEllipsis = kept
  }
  return kept === text ? text : `${fitsWithEllipsis}…`
}

const without = (table: Table, column: number): Table => ({
  ...table,
  header: table.header?.toSpliced(column, 1),
  rows: table.rows.map((row) => row.toSpliced(column, 1)),
  elastic: table.elastic.flatMap((index) => (index === column ? [] : [index > column ? index - 1 : index]))
})

const drawTable: (
  canvas: Canvas,
  table: Table,
  leftOut?: ReadonlyArray<string>
) => Effect.Effect<ReadonlyArray<string>> = Effect.fnUntraced(function* (canvas, table, leftOut = []) {
  if (table.rows.length === 0) return []
  const header = table.header?.map((text): Span => ({ _tag: "Styled", style: "bold", text }))
  const spans = header ? [header, ...table.rows] : table.rows
  const texts = spans.map((row) => row.map(oneLine))
  const last = (texts[0]?.length ?? 0) - 1
  const fitting = canvas.columns !== undefined && table.elastic.length > 0
  const isMeasured = (column: number) => fitting || column < last

  const widthOf = texts.some((row) => row.some((text, column) => isMeasured(column) && needsWidthTables(text)))
    ? (yield* Effect.promise(() => import("fast-string-width"))).default
    : (text: string) => text.length
  const widths = Array.from({ length: last + 1 }, (_, column) =>
    isMeasured(column) ? texts.reduce((widest, row) => Math.max(widest, widthOf(row[column] ?? "")), 0) : 0
  )

  if (fitting) {
    const total = (cap: number) =>
      widths.reduce((sum, width, column) => sum + (table.elastic.includes(column) ? Math.min(width, cap) : width), 0)
    const room = canvas.columns - table.indent - gap.length * last
    let cap = canvas.columns
    while (cap > narrowestColumn && total(cap) > room) cap--
    // The first two columns and the last are what a row is known by. The others go, from the right, until it reads.
    const isCramped = total(leftOut.length === 0 ? cap : Math.max(cap, 2 * narrowestColumn)) > room
    const spare = last > 2 ? table.header?.[last - 1] : undefined
    if (isCramped && spare !== undefined) return yield* drawTable(canvas, without(table, last - 1), [spare, ...leftOut])
    for (const column of table.elastic) widths[column] = Math.min(widths[column] ?? 0, cap)
  }

  const lines = texts.map((row, index) => {
    const cells = row.map((whole, column) => {
      const width = widths[column] ?? 0
      const text = fitting && table.elastic.includes(column) ? shorten(whole, width, widthOf) : whole
      const padding = column < last ? " ".repeat(Math.max(0, width - widthOf(text))) : ""
      return paint(canvas, spans[index]?.[column] ?? "", text) + padding
    })
    return (" ".repeat(table.indent) + cells.join(gap)).trimEnd()
  })
  return leftOut.length === 0 ? lines : [...lines, `No room for ${leftOut.join(", ")}.`]
})

/** The lines of a view, safe to write to a terminal. */
export const draw = (canvas: Canvas, view: View): Effect.Effect<ReadonlyArray<string>> => {
  const drawSpan = (span: Span) => paint(canvas, span, oneLine(span))
  if (view === undefined || view === null || view === false) return Effect.succeed([])
  if (typeof view === "string") return Effect.succeed([drawSpan(view)])
  if (!("_tag" in view))
    return Effect.map(
      Effect.forEach(view, (part) => draw(canvas, part)),
      (parts) => parts.flat()
    )
  switch (view._tag) {
    case "Styled":
      return Effect.succeed([drawSpan(view)])
    case "Spans":
      return Effect.succeed([view.spans.map(drawSpan).join("")])
    case "Block":
      return Effect.succeed([
        harmless(view.text)
          .replace(/\n$/, "")
          .replace(/^(?=.)/gm, " ".repeat(view.indent))
      ])
    case "Table":
      return drawTable(canvas, view)
  }
}
