import * as Effect from "effect/Effect"
import type { InboxEntry } from "../../schemas/chaotic/inbox.js"
import { fold } from "../../schemas/chaotic/names.js"
import { uuid } from "../../schemas/uuid.js"
import { notice } from "../events/notices.js"
import type { Subject } from "../events/record.js"
import { outsideCode } from "../prose.js"
import { insert } from "../rows.js"
import type { Db, Tx } from "../Tx.js"

type Place = Pick<InboxEntry, "team_id" | "project_id"> & Partial<Pick<InboxEntry, "issue_id" | "document_id">>
type Message = Pick<InboxEntry, "kind" | "title" | "body"> & Partial<Pick<InboxEntry, "ritual_id" | "source_user_id">>

const deliver = (db: Db, recipient_user_id: string, place: Place, message: Message) => {
  const entry = { id: uuid(), recipient_user_id, created_at: db.now, ...place, ...message }
  const { id, kind, issue_id = null, document_id = null, ritual_id = null } = entry
  const summary = { id, recipient_user_id, kind: kind.toUpperCase(), issue_id, document_id, ritual_id }
  return Effect.zipRight(insert(db, "inbox_entries", entry), notice(db, entry, "inbox", "created", summary))
}

export const placeOfIssue = ({ id, team_id, project_id }: Subject): Place => ({ team_id, project_id, issue_id: id })

const headings = { gate_pending: "Gate pending", review_requested: "Review requested" }

/** Tells the team's admins that a ritual waits on one of them. Succeeds with those who had not been told already. */
export const notifyAdmins = Effect.fnUntraced(function* (
  db: Db,
  kind: keyof typeof headings,
  issue: Subject,
  ritual: { readonly id: string; readonly name: string; readonly prompt: string }
) {
  const admins = yield* db.sql<{ id: string; name: string; email: string }>`
    select u.id, u.name, u.email from members m join users u on u.id = m.user_id
    where m.team_id = ${issue.team_id} and m.role in ('owner', 'admin') and not exists (
      select 1 from inbox_entries e where e.issue_id = ${issue.id} and e.recipient_user_id = u.id
        and e.kind = ${kind} and e.ritual_id = ${ritual.id} and e.read_at is null)`
  const title = `${headings[kind]}: ${ritual.name} on ${issue.identifier}`
  for (const { id } of admins) {
    yield* deliver(db, id, placeOfIssue(issue), { kind, ritual_id: ritual.id, title, body: ritual.prompt })
  }
  return admins
})

/** For everyone, once a ritual no longer waits on them: on one issue, or without one, on all. */
export const markRitualEntriesRead = ({ sql, now }: Db, ritualId: string, issueId?: string) =>
  Effect.asVoid(sql`
    update inbox_entries set read_at = ${now}
    where ritual_id = ${ritualId} and read_at is null ${issueId === undefined ? sql`` : sql`and issue_id = ${issueId}`}`)

export const notifyAssignee = (tx: Tx, issue: Subject, assigneeId: string) =>
  assigneeId === tx.caller.id
    ? Effect.void
    : deliver(tx, assigneeId, placeOfIssue(issue), {
        kind: "assignment",
        source_user_id: tx.caller.id,
        title: `${tx.caller.name} assigned you ${issue.identifier}`,
        body: issue.title
      })

const excerptCharacters = 280

/** A full stop or dash after a name belongs to the sentence. */
const handlesIn = (text: string) =>
  new Set(
    outsideCode(text)
      .match(/(?<=(?:^|[\s(])@)[\p{L}\p{M}\p{N}._-]{0,254}[\p{L}\p{M}\p{N}_]/gu)
      ?.map(fold)
  )

/** Tells each member whose first name follows an `@` in a comment. Among namesakes, the first to join is meant. */
export const notifyMentioned = Effect.fnUntraced(function* (tx: Tx, place: Place, label: string, comment: string) {
  const handles = comment.includes("@") ? handlesIn(comment) : undefined
  if (!handles?.size) return
  const members = yield* tx.sql<{ id: string; name: string }>`
    select u.id, u.name from members m join users u on u.id = m.user_id
    where m.team_id = ${place.team_id} order by m.joined_at, m.id`
  for (const { id, name } of members) {
    const handle = fold(name.trim().split(/\s/, 1).join("").replace(/\.$/, ""))
    if (!handles.delete(handle) || id === tx.caller.id) continue
    yield* deliver(tx, id, place, {
      kind: "mention",
      source_user_id: tx.caller.id,
      title: `${tx.caller.name} mentioned you in ${label}`,
      body: [...comment.slice(0, 2 * excerptCharacters)].slice(0, excerptCharacters).join("")
    })
  }
})
