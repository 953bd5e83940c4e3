import type { Fragment } from "@effect/sql/Statement"
import * as Effect from "effect/Effect"
import { limitTo, theOnly } from "../rows.js"
import type { Db } from "../Tx.js"
import { selectIssues } from "./lookup.js"

/** A condition on `issues i`. */
export interface Condition {
  readonly where: Fragment
  /** Selects, through an index, the `seq` of every issue that can meet it. */
  readonly candidates?: Fragment
  /** The tables that it needs the query to start from. */
  readonly from?: Fragment
}

/** The issues whose `seq` a query selects. A cross join keeps SQLite to the order in which the tables are written. */
export const startingFrom = (sql: Db["sql"], candidates: Fragment) =>
  sql`(select distinct seq from (${candidates})) lead cross join issues i on i.seq = lead.seq`

/**
 * Where a query for so many issues should start, if not at `issues i`. SQLite has no statistics, so it reads a whole
 * project in order until enough issues pass. For M of N issues that takes about `enough × N / M` rows, and starting
 * from them takes M, sorted. PostgreSQL weighs this itself.
 */
const narrowestLead = Effect.fnUntraced(function* (
  { sql, dialect }: Db,
  conditions: ReadonlyArray<Condition>,
  enough = 2 ** 31
) {
  const leads = dialect === "sqlite" ? conditions.flatMap(({ candidates }) => candidates ?? []) : []
  if (leads.length === 0) return undefined
  const { total } = yield* theOnly(sql<{ total: number }>`select coalesce(max(seq), 0) as total from issues`)
  let fewest = Math.ceil(Math.sqrt((Math.min(enough, total) * total) / 2))
  let narrowest: Fragment | undefined
  for (const candidates of leads) {
    const { count } = yield* theOnly(
      sql<{ count: number }>`select count(*) as count from (${candidates} ${limitTo(sql, fewest)})`
    )
    if (count < fewest) [fewest, narrowest] = [count, candidates]
  }
  return narrowest && startingFrom(sql, narrowest)
})

/** The query for the issues that meet every condition, planned for a caller who takes the first `enough`. */
export const issuesMeeting = Effect.fnUntraced(function* (
  db: Db,
  conditions: ReadonlyArray<Condition>,
  order: string,
  enough?: number
) {
  const { sql } = db
  const from = conditions.find(({ from }) => from)?.from ?? (yield* narrowestLead(db, conditions, enough))
  const where = sql.and(conditions.map(({ where }) => where))
  return selectIssues(db, sql`where ${where} order by ${sql.literal(order)}`, from)
})
