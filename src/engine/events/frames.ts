import * as Effect from "effect/Effect"
import { canReach, requireTeam, withinReach } from "../access.js"
import { loadDocuments } from "../documents/lookup.js"
import { presentIssues, selectIssues } from "../issues/lookup.js"
import { limitTo, theOnly } from "../rows.js"
import { presentSprint, sprintsOf } from "../sprints/sprints.js"
import type { Tx } from "../Tx.js"
import type { Frame } from "./notices.js"

/** How far a stream has read the log and the notices. */
export interface Position {
  readonly event: number
  readonly notice: number
}

type Nullable =
  | "project_id"
  | "sprint_id"
  | "user_id"
  | "issue_id"
  | "document_id"
  | "ritual_id"
  | "issue_identifier"
  | "document_title"
  | "old_value"
  | "new_value"
type EventRow = { readonly seq: number; readonly activity_type: string } & Readonly<Record<Nullable, string | null>>

const batchSize = 200

const frame = (entity: string, type: string, data: object): Frame => ({ type, entity, data })

const issueChange = /^(created|updated|lease_expired|(status|priority)_changed|(un)?(assigned|labeled)|\w+_sprint)$/

const attestationFrames = Effect.fnUntraced(function* ({ sql }: Tx, event: EventRow) {
  const { ritual_id, issue_id, sprint_id } = event
  const about = issue_id ? { issue_id } : { sprint_id }
  const rows = yield* sql<{ attestation_id: string; ritual_name: string; approval_mode: string }>`
    select a.id as attestation_id, r.name as ritual_name, r.approval_mode
    from attestations a join rituals r on r.id = a.ritual_id
    where a.ritual_id = ${ritual_id} and ${issue_id ? sql`a.issue_id = ${issue_id}` : sql`a.sprint_id = ${sprint_id}`}
    order by a.seq desc limit 1`
  const completed = issue_id ? "completed" : "ritual_completed"
  return rows.map(({ approval_mode, ...names }) =>
    frame("attestation", approval_mode === "gate" ? completed : event.activity_type, { ritual_id, ...names, ...about })
  )
})

/** What the original broadcasts for an event. Objects are as they stand now, and left out once gone or out of reach. */
const framesOf = Effect.fnUntraced(function* (tx: Tx, event: EventRow) {
  const { activity_type: type, issue_id, issue_identifier, document_id } = event
  const activity = frame("activity", "created", { issue_id })
  const createdOrUpdated = type.endsWith("created") ? "created" : "updated"

  if (issue_id && issueChange.test(type)) {
    const issues = yield* presentIssues(tx, yield* selectIssues(tx, tx.sql`where i.id = ${issue_id}`))
    return [...issues.map((issue) => frame("issue", createdOrUpdated, issue)), activity]
  }
  if (document_id && (type === "doc_created" || type === "doc_updated")) {
    return (yield* loadDocuments(tx, [{ id: document_id }]))
      .filter(({ team_id, project_id }) => canReach(tx, team_id, project_id))
      .map((document) => frame("document", createdOrUpdated, document))
  }
  if (event.project_id && type.startsWith("sprint_")) {
    return (yield* sprintsOf(tx, event.project_id))
      .filter(({ id }) => id === event.sprint_id)
      .map((sprint) => frame("sprint", type === "sprint_closed" ? "closed" : "updated", presentSprint(sprint)))
  }
  if (type.startsWith("intent_")) {
    const intent = { issue_id, issue_identifier, limbo_type: event.new_value, user_id: event.user_id }
    return [
      frame("activity", type, type === "intent_canceled" ? { ...intent, intent_initiator_id: event.old_value } : intent)
    ]
  }
  if (type === "ritual_attested" || type === "ritual_approved") return yield* attestationFrames(tx, event)
  if (type === "deleted") return [frame("issue", "deleted", { id: issue_id, identifier: issue_identifier })]
  if (type === "doc_deleted") return [frame("document", "deleted", { id: document_id, title: event.document_title })]
  return issue_id ? [activity] : []
})

/** Where a stream that opens now starts. */
export const presentPosition = (tx: Tx, teamId: string) =>
  Effect.zipRight(
    requireTeam(tx, teamId),
    theOnly(tx.sql<Position>`
      select (select coalesce(max(seq), 0) from events) as event, (select coalesce(max(seq), 0) from notices) as notice`)
  )

/** The team's next frames that the caller may see, as JSON. */
export const framesAfter = Effect.fnUntraced(function* (tx: Tx, teamId: string, after: Position) {
  const { sql } = tx
  const latest = yield* presentPosition(tx, teamId)
  const events = yield* sql<EventRow>`
    select * from events e where ${withinReach(tx, "e", teamId)} and seq > ${after.event} order by seq ${limitTo(tx.sql, batchSize)}`
  const notices = yield* sql<{ seq: number; frame: string }>`
    select seq, frame from notices n where ${withinReach(tx, "n", teamId)} and seq > ${after.notice}
      and coalesce(recipient_user_id, ${tx.caller.id}) = ${tx.caller.id} order by seq ${limitTo(tx.sql, batchSize)}`
  const fromLog = (yield* Effect.forEach(events, (event) => framesOf(tx, event))).flat()
  const told = notices.map(({ frame }) => frame)
  // A notice holds its sprint as it was when made, so it must not follow the frames that show it as it is now.
  const isNewSprint = (frame: string) => frame.startsWith('{"type":"created","entity":"sprint"')
  const [lastEvent, lastNotice] = [events[batchSize - 1], notices[batchSize - 1]]
  return {
    // One edit logs an event for each field, and they all come to the same frames.
    frames: [
      ...told.filter(isNewSprint),
      ...new Set(fromLog.map((frame) => JSON.stringify(frame))),
      ...told.filter((frame) => !isNewSprint(frame))
    ],
    position: { event: lastEvent?.seq ?? latest.event, notice: lastNotice?.seq ?? latest.notice },
    more: (lastEvent ?? lastNotice) !== undefined
  }
})
