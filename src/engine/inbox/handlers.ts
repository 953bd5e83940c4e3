import type { Fragment } from "@effect/sql/Statement"
import * as Effect from "effect/Effect"
import { Forbidden, notFound } from "../../schemas/chaotic/errors.js"
import type { InboxEntry } from "../../schemas/chaotic/inbox.js"
import { canReach, withinReach } from "../access.js"
import { notice } from "../events/notices.js"
import { page, theOnly, update } from "../rows.js"
import type { Handlers, Tx } from "../Tx.js"
import { resolveTeamId } from "../teams/teams.js"

const entriesWhere = ({ sql }: Tx, condition: Fragment) =>
  sql<InboxEntry>`
    select e.id, e.recipient_user_id, e.kind, e.team_id, e.project_id, e.issue_id, i.identifier as issue_identifier,
      e.document_id, d.title as document_title, e.ritual_id, e.source_user_id, u.name as source_user_name,
      e.title, e.body, e.created_at, e.read_at
    from inbox_entries e left join issues i on i.id = e.issue_id left join documents d on d.id = e.document_id
      left join users u on u.id = e.source_user_id
    where ${condition} order by e.created_at desc, e.seq desc`

/** The condition on `inbox_entries e` for what is in the caller's inbox. */
const inInbox = Effect.fnUntraced(function* (tx: Tx, input: { readonly team?: string; readonly unread?: boolean }) {
  const { sql } = tx
  const team = input.team ?? tx.session.team
  return sql.and([
    sql`e.recipient_user_id = ${tx.caller.id} and e.archived_at is null`,
    withinReach(tx, "e", team && (yield* resolveTeamId(tx, team))),
    ...(input.unread ? [sql`e.read_at is null`] : [])
  ])
})

const markRead = Effect.fnUntraced(function* (tx: Tx, id: string, archived_at?: string) {
  const [entry] = yield* entriesWhere(tx, tx.sql`e.id = ${id}`)
  if (entry && entry.recipient_user_id !== tx.caller.id) {
    return yield* new Forbidden({ code: "forbidden", message: "That entry is in someone else's inbox." })
  }
  if (!entry || !canReach(tx, entry.team_id, entry.project_id)) {
    return yield* notFound("inbox entry", id, "See the ids in: chaotic inbox")
  }
  const read_at = entry.read_at ?? tx.now
  yield* update(tx, "inbox_entries", id, { read_at, archived_at })
  yield* notice(tx, entry, "inbox", archived_at ? "archived" : "read", { id, recipient_user_id: tx.caller.id })
  return { ...entry, read_at }
})

export const handlers: Handlers<"inbox"> = {
  list: (tx, input) =>
    Effect.flatMap(inInbox(tx, input), (mine) => page<InboxEntry>(tx, entriesWhere(tx, mine), input)),

  countUnread: (tx, input) =>
    Effect.flatMap(inInbox(tx, { ...input, unread: true }), (unread) =>
      theOnly(tx.sql<{ unread_count: number }>`select count(*) as unread_count from inbox_entries e where ${unread}`)
    ),

  markRead: (tx, { entry }) => markRead(tx, entry),

  archive: (tx, { entry }) => markRead(tx, entry, tx.now),

  markAllRead: Effect.fnUntraced(function* (tx, input) {
    const unread = yield* inInbox(tx, { ...input, unread: true })
    const marked = yield* tx.sql<{ team_id: string }>`
      update inbox_entries as e set read_at = ${tx.now} where ${unread} returning team_id`
    const recipient_user_id = tx.caller.id
    for (const team_id of new Set(marked.map((entry) => entry.team_id))) {
      const marked_count = marked.filter((entry) => entry.team_id === team_id).length
      yield* notice(tx, { team_id, recipient_user_id }, "inbox", "read-all", { recipient_user_id, marked_count })
    }
    return { marked_count: marked.length }
  })
}
