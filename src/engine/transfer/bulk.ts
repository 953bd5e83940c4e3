import { setImmediate } from "node:timers/promises"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import type { Db } from "../Tx.js"

export type Cell = string | number | null
export type Row = Record<string, Cell>

/** SQLite never waits, so in a long job nothing else would let a signal or a timer through. */
export const letEventsIn = Effect.promise(() => setImmediate())

const rowsPerStatement = 200

/** Inserts rows that all have the same columns. `rest` follows the values, as an `on conflict` clause does. */
export const insertAll = Effect.fnUntraced(function* (db: Db, table: string, rows: ReadonlyArray<Row>, rest = "") {
  const columns = Object.keys(rows[0] ?? {})
  for (const chunk of Arr.chunksOf(rows, rowsPerStatement)) {
    const values: Array<Cell> = []
    for (const row of chunk) for (const column of columns) values.push(row[column] ?? null)
    // The query builder takes longer over this many values than the database does.
    const tuples =
      db.dialect === "sqlite"
        ? Array(chunk.length).fill(`(${columns.map(() => "?")})`)
        : chunk.map((_, row) => `(${columns.map((_, column) => `$${row * columns.length + column + 1}`)})`)
    yield* db.sql.unsafe(`insert into ${table} ("${columns.join('","')}") values ${tuples} ${rest}`, values)
  }
})

/** Makes each child's column point at its parent, once both exist. */
export const setParents = (db: Db, table: string, column: string, parents: ReadonlyMap<string, string>) => {
  const { sql, dialect } = db
  const pairs = JSON.stringify(Object.fromEntries(parents))
  return sql`
    update ${sql(table)} set ${sql(column)} = pair.value
    from ${dialect === "sqlite" ? sql`json_each(${pairs})` : sql`json_each_text(${pairs}::json)`} as pair
    where ${sql(table)}.id = pair.key`
}

export const readCounter = ({ sql }: Db, teamId: string, name: string) =>
  Effect.map(
    sql<{ value: number }>`select value from counters where team_id = ${teamId} and name = ${name}`,
    ([row]) => row?.value ?? 0
  )

export const raiseCounters = (db: Db, counters: ReadonlyArray<Row>) =>
  insertAll(
    db,
    "counters",
    counters,
    "on conflict (team_id, name) do update set value = excluded.value where counters.value < excluded.value"
  )

/**
 * Hands out numbers after `last`. One that is asked for is kept if it has never been used here; any other comes
 * after `highestAsked`, so that it cannot take one that is asked for later.
 */
export const makeNumbering = (last: number, highestAsked: number) => {
  const kept = new Set<number>()
  let highest = Math.max(last, highestAsked)
  return {
    take: (asked = 0) => {
      if (asked <= last || asked > highestAsked || kept.has(asked)) return ++highest
      kept.add(asked)
      return asked
    },
    highest: () => highest
  }
}
