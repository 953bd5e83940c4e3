import * as Effect from "effect/Effect"
import { fold } from "../../schemas/chaotic/names.js"
import type { Db } from "../Tx.js"
import type { IssueRow } from "./lookup.js"

type Searchable = Pick<IssueRow, "seq" | "identifier" | "source_id" | "title" | "description">

export const searchBody = ({ identifier, source_id, title, description }: Searchable) =>
  fold([identifier, source_id, title, description].filter(Boolean).join("\n"))

export const indexForSearch = ({ sql }: Db, issue: Searchable) =>
  Effect.zipRight(
    sql`delete from issue_search where rowid = ${issue.seq}`,
    sql`insert into issue_search (rowid, body) values (${issue.seq}, ${searchBody(issue)})`
  )

/** The tables and the condition that find the issues holding the text. Nothing in the text is syntax. */
export const containing = ({ sql, dialect }: Db, text: string) => {
  const wanted = fold(text)
  const joined = "issues i join issue_search s on s.rowid = i.seq"
  if (dialect === "postgres")
    return { from: joined, where: sql`s.body like ${`%${wanted.replace(/[\\%_]/g, "\\$&")}%`}` }
  // The index is of trigrams, so anything shorter is looked for in each issue.
  if ([...wanted].length < 3)
    return { from: joined.replace("join", "cross join"), where: sql`instr(s.body, ${wanted}) > 0` }
  // A cross join keeps SQLite to this order: matches first, then their issues.
  const from = "issue_search s cross join issues i on i.seq = s.rowid"
  return { from, where: sql`s.body match ${`"${wanted.replaceAll('"', '""')}"`}` }
}
