import type { SqlError } from "@effect/sql/SqlError"
import * as Effect from "effect/Effect"
import { fold } from "../../schemas/chaotic/names.js"
import type { Db } from "../Tx.js"
import type { IssueRow } from "./lookup.js"
import type { Condition } from "./plan.js"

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
  // The index gives every match, to be sorted, and a common word has tens of thousands.
  const isCommon =
    newest !== undefined &&
    (yield* sql`
      select 1 from issue_search s
      where ${where} and s.rowid > (select max(seq) from issues) - cast(${newest * readPerMatch} as integer)
      limit 1 offset ${newest}`).length > 0
  return isCommon ? inEachIssue : { from: sql`issue_search s cross join issues i on i.seq = s.rowid`, where }
})
