import type { Fragment } from "@effect/sql/Statement"
import * as Effect from "effect/Effect"
import { timestamp } from "../../schemas/chaotic/fields.js"
import { recordIssueEvent, type Subject } from "../events/record.js"
import { update } from "../rows.js"
import { type Db, NeedsWrite, type Tx } from "../Tx.js"

const heldWhere = ({ sql }: Db, condition: Fragment) =>
  sql<Subject & { status: string; assignee_id: string | null }>`
    select id, team_id, project_id, sprint_id, identifier, title, status, assignee_id from issues where ${condition}`

const unheld = { assignee_id: null, lease_expires_at: null, lease_seconds: null }
const backToTodo = { field_name: "status", old_value: "in_progress", new_value: "todo" }

/** Gives the holder of each leased issue that meets the condition a whole lease from now. */
export const renewLeases = Effect.fnUntraced(function* (db: Db, condition: Fragment) {
  const leases = yield* db.sql<{ id: string; lease_seconds: number | null }>`
    select id, lease_seconds from issues where lease_expires_at is not null and ${condition}`
  for (const { id, lease_seconds } of leases) {
    const seconds = lease_seconds ?? db.settings.defaultLeaseSeconds
    yield* update(db, "issues", id, { lease_expires_at: timestamp(db.nowMillis + seconds * 1000) })
  }
})

/** At a gate, in review, or in limbo, the holder can do nothing but wait. */
export const waitsOnPerson = ({ sql }: Db, issue: Fragment) => sql`(
  exists (
    select 1 from intents n join intent_blockers b on b.intent_id = n.id join rituals r on r.id = b.ritual_id
    where n.issue_id = ${issue}.id and r.approval_mode = 'gate')
  or exists (
    select 1 from attestations a join rituals r on r.id = a.ritual_id
    where a.issue_id = ${issue}.id and a.approved_at is null and a.voided_at is null
      and r.approval_mode = 'review' and r.is_active = 1)
  or exists (select 1 from sprints s where s.project_id = ${issue}.project_id and s.status = 'active' and s.limbo = 1))`

/** Every transaction starts with this, so that no caller ever sees a lease that has run out. */
export const releaseExpiredLeases = Effect.fnUntraced(function* (db: Db) {
  const hasEnded = db.sql`lease_expires_at <= ${db.now}`
  if ((yield* heldWhere(db, hasEnded)).length === 0) return
  if (!db.canWrite) return yield* new NeedsWrite()
  yield* renewLeases(db, db.sql`${hasEnded} and ${waitsOnPerson(db, db.sql.literal("issues"))}`)
  for (const issue of yield* heldWhere(db, hasEnded)) {
    yield* update(db, "issues", issue.id, { ...unheld, status: "todo", updated_at: db.now })
    yield* recordIssueEvent(db, issue.assignee_id, issue, { activity_type: "lease_expired", ...backToTodo })
  }
})

/** Frees the unfinished issues of someone who is going away. */
export const unassignOpenWork = Effect.fnUntraced(function* (tx: Tx, theirs: Fragment) {
  for (const issue of yield* heldWhere(tx, tx.sql`${theirs} and status not in ('done', 'canceled')`)) {
    const wasStarted = issue.status === "in_progress"
    yield* update(tx, "issues", issue.id, { ...unheld, status: wasStarted ? "todo" : undefined, updated_at: tx.now })
    const unassigned = { activity_type: "unassigned", field_name: "assignee_id", old_value: issue.assignee_id }
    yield* recordIssueEvent(tx, tx.caller.id, issue, unassigned)
    if (wasStarted) yield* recordIssueEvent(tx, tx.caller.id, issue, { activity_type: "status_changed", ...backToTodo })
  }
})
