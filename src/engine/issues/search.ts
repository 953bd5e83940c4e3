import type { SqlError } from "@effect/sql/SqlError"
import * as Effect from "effect/Effect"
import { fold } from "../../schemas/chaotic/names.js"
import { limitTo } from "../rows.js"
import type { Db } from "../Tx.js"
import type { IssueRow } from "./lookup.js"
import { type Condition, startingFrom } from "./plan.js"

type Searchable = Pick<IssueRow, "seq" | "identifier" | "source_id" | "title" | "description">

export const searchBody = ({ identifier, source_id, title, description }: Searchable) =>
  fold([identifier, source_id, title, description].filter(Boolean).join("\n"))

export const indexForSearch = ({ sql }: Db, issue: Searchable) =>
  Effect.zipRight(
    sql`delete from issue_search where rowid = ${issue.seq}`,
    sql`insert into issue_search (rowid, body) values (${issue.seq}, ${searchBody(issue)})`
  )

/** How many of the newest issues may be read, for each match that is wanted, before the index is the quicker way. */
const readPerMatch = 40

/** Holds for the issues with the text, in which nothing is syntax. `newest` is how many matches a list by age takes. */
export const containing = Effect.fnUntraced(function* (
  { sql, dialect }: Db,
  text: string,
  newest?: number
): Effect.fn.Return<Condition, SqlError> {
  const wanted = fold(text)
  if (dialect === "postgres") {
    const from = sql`issues i join issue_search s on s.rowid = i.seq`
    return { from, where: sql`s.body like ${`%${wanted.replace(/[\\%_]/g, "\\$&")}%`}` }
  }
  const inEachIssue = { where: sql`instr((select body from issue_search where rowid = i.seq), ${wanted}) > 0` }
  // The index is of trigrams.
  if ([...wanted].length < 3) return inEachIssue
  const where = sql`s.body match ${`"${wanted.replaceAll('"', '""')}"`}`
  const fromIndex = { from: sql`issue_search s cross join issues i on i.seq = s.rowid`, where }
  if (newest === undefined) return fromIndex
  // The index gives every match, to be sorted, and a common word has tens of thousands.
  const matches = yield* sql<{ seq: number; age: number }>`
    select s.rowid as seq, (select max(seq) from issues) - s.rowid as age
    from issue_search s where ${where} order by s.rowid desc ${limitTo(sql, newest + 1)}`
  const oneTooMany = matches[newest]
  if (oneTooMany) return oneTooMany.age < newest * readPerMatch ? inEachIssue : fromIndex
  const all = sql`select value as seq from json_each(${JSON.stringify(matches.map(({ seq }) => seq))})`
  return { from: startingFrom(sql, all), where: sql`1 = 1` }
})
