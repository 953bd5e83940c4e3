import type { Fragment } from "@effect/sql/Statement"
import * as Effect from "effect/Effect"
import { recordIssueEvent, type Subject } from "../events/record.js"
import { update } from "../rows.js"
import { type Db, NeedsWrite, type Tx } from "../Tx.js"

const heldWhere = ({ sql }: Db, condition: Fragment) =>
  sql<Subject & { status: string; assignee_id: string | null }>`
    select id, team_id, project_id, sprint_id, identifier, title, status, assignee_id from issues where ${condition}`

const unheld = { assignee_id: null, lease_expires_at: null, lease_seconds: null }
const backToTodo = { field_name: "status", old_value: "in_progress", new_value: "todo" }

/** Every transaction starts with this, so that no caller ever sees a lease that has run out. */
export const releaseExpiredLeases = Effect.fnUntraced(function* (db: Db) {
  for (const issue of yield* heldWhere(db, db.sql`lease_expires_at <= ${db.now}`)) {
    if (!db.canWrite) return yield* new NeedsWrite()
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
