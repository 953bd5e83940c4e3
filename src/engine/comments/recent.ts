import * as Effect from "effect/Effect"
import type { TeamComment } from "../../schemas/chaotic/comments.js"
import { paged } from "../../schemas/chaotic/fields.js"
import { withinReach } from "../access.js"
import { limitTo } from "../rows.js"
import type { InputTo, Tx } from "../Tx.js"
import { resolveTeamId } from "../teams/teams.js"

const blanks = {
  issue_id: null,
  issue_identifier: null,
  issue_title: null,
  document_id: null,
  document_title: null,
  document_icon: null
}

const sources = [
  {
    source_type: "issue",
    columns: "s.id as issue_id, s.identifier as issue_identifier, s.title as issue_title",
    from: "comments c cross join issues s where s.id = c.issue_id"
  },
  {
    source_type: "document",
    columns: "s.id as document_id, s.title as document_title, s.icon as document_icon",
    from: "document_comments c cross join documents s where s.id = c.document_id"
  }
] as const

export const recentComments = Effect.fnUntraced(function* (tx: Tx, input: InputTo<"comments", "recent">) {
  const { sql } = tx
  const teamId = yield* resolveTeamId(tx, input.team)
  // Either source alone may fill every page up to the one that was asked for.
  const enough = (input.skip ?? 0) + (input.limit ?? 2 ** 31) + 1
  const found = yield* Effect.forEach(sources, ({ source_type, columns, from }) =>
    Effect.map(
      sql<Omit<TeamComment, "source_type">>`
        select c.id, ${sql.literal(columns)}, c.author_id, (select name from users where id = c.author_id) as author_name,
          c.content, c.created_at, c.updated_at
        from ${sql.literal(from)} and ${withinReach(tx, "s", teamId)} order by c.created_at desc, c.seq desc ${limitTo(sql, enough)}`,
      (rows) => rows.map((row): TeamComment => ({ ...blanks, ...row, source_type }))
    )
  )
  return paged(
    found.flat().sort((a, b) => Number(a.created_at < b.created_at) - Number(a.created_at > b.created_at)),
    input
  )
})
