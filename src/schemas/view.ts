/**
 * What a command shows to a person. Every piece of text in a view is made harmless when it is drawn, so users' text
 * goes in as it is; colour and line breaks come only from the structure.
 */
export type View = Line | Block | Table | Lines | Absent

/** Lets a view hold `condition && line`. */
type Absent = undefined | null | false

export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan"

export interface Styled {
  readonly _tag: "Styled"
  readonly style: Style
  readonly text: string
}

export type Span = string | Styled

/** One line, whatever its text holds. */
export type Line = Span | { readonly _tag: "Spans"; readonly spans: ReadonlyArray<Span> }

export interface Block {
  readonly _tag: "Block"
  readonly text: string
  readonly indent: number
}

export interface Table {
  readonly _tag: "Table"
  readonly header: ReadonlyArray<string> | undefined
  readonly rows: ReadonlyArray<ReadonlyArray<Span>>
  /** The columns that may be shortened to fit a terminal. Ids must be typed whole, so they never are. */
  readonly elastic: ReadonlyArray<number>
  readonly indent: number
}

interface Lines extends ReadonlyArray<View> {}

export const styled = (style: Style, text: string): Styled => ({ _tag: "Styled", style, text })
export const bold = (text: string) => styled("bold", text)
export const dim = (text: string) => styled("dim", text)

export const line = (...spans: ReadonlyArray<Span | Absent>): Line => ({
  _tag: "Spans",
  spans: spans.filter((span): span is Span => Boolean(span))
})

/** Text that keeps its own line breaks and tabs. */
export const block = (text: string, indent = 0): Block => ({ _tag: "Block", text, indent })

type Cell = Span | number | Absent

const toSpan = (cell: Cell): Span => (typeof cell === "number" ? String(cell) : cell || "")

/** A column for each key, in order. A key that ends in `~` names a column that may be shortened to fit. */
export const table = <A>(items: ReadonlyArray<A>, columns: Readonly<Record<string, (item: A) => Cell>>): Table => ({
  _tag: "Table",
  header: Object.keys(columns).map((name) => name.replace(/~$/, "")),
  rows: items.map((item) => Object.values(columns).map((cell) => toSpan(cell(item)))),
  elastic: Object.keys(columns).flatMap((name, index) => (name.endsWith("~") ? [index] : [])),
  indent: 0
})

/** Names beside their values. A field with no value is left out. */
export const fields = (values: Readonly<Record<string, Cell>>, indent = 0): Table => ({
  _tag: "Table",
  header: undefined,
  rows: Object.entries(values).flatMap(([name, value]) => (toSpan(value) === "" ? [] : [[dim(name), toSpan(value)]])),
  elastic: [],
  indent
})
