import type { Fragment } from "@effect/sql/Statement"
import * as Effect from "effect/Effect"
import type { Page } from "../schemas/chaotic/fields.js"
import type { Db } from "./Tx.js"

type Value = string | number | boolean | null | undefined
type Row = Readonly<Record<string, Value>>

/** Leaves out what is undefined, and stores booleans as 0 or 1. */
const stored = (row: Row) =>
  Object.fromEntries(
    Object.entries(row).flatMap(([column, value]) =>
      value === undefined ? [] : [[column, typeof value === "boolean" ? Number(value) : value]]
    )
  )

export const insert = ({ sql }: Db, table: string, row: Row) =>
  sql`insert into ${sql(table)} ${sql.insert(stored(row))}`

export const update = ({ sql }: Db, table: string, id: string, changes: Row) => {
  const columns = stored(changes)
  return Object.keys(columns).length === 0
    ? Effect.void
    : Effect.asVoid(sql`update ${sql(table)} set ${sql.update(columns)} where id = ${id}`)
}

/** For a query that cannot come back empty, such as reading what was just written. */
export const theOnly = <A, E>(rows: Effect.Effect<ReadonlyArray<A>, E>) =>
  Effect.flatMap(rows, ([row]) => (row === undefined ? Effect.dieMessage("A row is missing.") : Effect.succeed(row)))

/** SQLite parses and plans a statement again at every run if its limit is a bare parameter. */
export const limitTo = (sql: Db["sql"], count: number) => sql`limit cast(${count} as bigint)`

/** Runs an ordered query for one row more than was asked, to learn whether the list goes on. */
export const page = <A extends object>(
  { sql }: Db,
  query: Fragment,
  { skip = 0, limit = 2 ** 31 }: { readonly skip?: number; readonly limit?: number }
) =>
  Effect.map(
    sql<A>`${query} ${limitTo(sql, limit + 1)} offset ${skip}`,
    (rows): Page<A> => ({ items: rows.slice(0, limit), more: rows.length > limit })
  )

export const mapPage = <A, B>({ items, more }: Page<A>, to: (item: A) => B): Page<B> => ({ items: items.map(to), more })

/** Matches any of the values with one parameter, so that the statement is the same however many there are. */
export const among = ({ sql, dialect }: Db, column: string, values: Iterable<string>) =>
  dialect === "sqlite"
    ? sql`${sql.literal(column)} in (select value from json_each(${JSON.stringify([...values])}))`
    : sql`${sql.literal(column)} = any(${[...values]})`

/** The team's next number under a name. It is taken inside the write, so no two callers get the same. */
export const nextNumber = ({ sql }: Db, teamId: string, name: string) =>
  Effect.map(
    theOnly(sql<{ value: number }>`
      insert into counters (team_id, name, value) values (${teamId}, ${name}, 1)
      on conflict (team_id, name) do update set value = counters.value + 1 returning value`),
    ({ value }) => value
  )

export const readSetting = ({ sql }: Db, name: string) =>
  Effect.map(sql<{ value: string }>`select value from settings where name = ${name}`, ([row]) => row?.value)

export const writeSetting = ({ sql }: Db, name: string, value: string) =>
  sql`insert into settings (name, value) values (${name}, ${value}) on conflict (name) do update set value = excluded.value`
