import { normalTime } from "../../../schemas/chaotic/fields.js"
import { badFile } from "../../../schemas/chaotic/transfer.js"
import { isOverTextLimit, overTextLimit } from "../../../schemas/limits.js"
import type { Cell, Row } from "../bulk.js"
import type { Located } from "../lines.js"
import type { Column, Table } from "./shape.js"
import { columnChecks } from "./tables.js"

export interface Incoming {
  /** Where it is in the user's file. */
  readonly row: string
  readonly id: string | undefined
  readonly cells: Row
}

const readerOf = (table: Table, { name, type, isRequired, fallback }: Column) => {
  const check = columnChecks[`${table.name}.${name}`]
  const isTime = /_(at|date)$/.test(name)
  return (row: string, given: unknown): Cell => {
    const refuse = (fault: string) => badFile(row, `${table.name}.${name} ${fault}.`)
    const value = given ?? fallback
    if (value === null) {
      if (isRequired) throw refuse("is missing")
      return null
    }
    if (type !== "text") {
      if (typeof value === "number" && (type === "real" || value === (value | 0))) return value
      throw refuse(`must be a ${type === "real" ? "" : "whole "}number`)
    }
    if (typeof value !== "string" || value.includes("\0")) throw refuse("must be text with no NUL character")
    if (isOverTextLimit(value)) throw refuse(overTextLimit)
    const text = isTime ? normalTime(value) : value
    if (text === undefined) throw refuse("must be a time such as 2027-03-01T09:00:00Z")
    const fault = check?.(text)
    if (fault) throw refuse(fault)
    return text
  }
}

/** Reads records as rows of the table, with `placement` for the columns that are not the file's to give. */
export const makeRowReader = (table: Table, placement: Row) => {
  const readers = table.columns
    .filter(({ name }) => !(name in placement))
    .map((column) => [column.name, readerOf(table, column)] as const)
  const known = new Set(["table", "source_row", ...readers.map(([name]) => name)])
  return ({ row: line, value }: Located): Incoming => {
    // The reader of the original's database says which of its rows a record was.
    const row = typeof value.source_row === "string" ? value.source_row : line
    for (const name in value) {
      if (!known.has(name)) throw badFile(row, `${table.name} has no field ${name} here.`, "Upgrade workgate.")
    }
    const cells = { ...placement }
    for (const [name, read] of readers) cells[name] = read(row, value[name])
    const id = cells.identifier ?? value.id
    return { row, id: typeof id === "string" ? id : undefined, cells }
  }
}
