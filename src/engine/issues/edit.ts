import * as Effect from "effect/Effect"
import { recordIssueEvent } from "../events/record.js"
import { notifyAssignee } from "../inbox/notify.js"
import { update } from "../rows.js"
import { loadSprint, resolveSprintId } from "../sprints/sprints.js"
import type { InputTo, Tx, Work } from "../Tx.js"
import { recordDescription } from "./description.js"
import { planLabels, recordLabels, writeLabels } from "./labelling.js"
import { leaseAfter, respectLease } from "./leases.js"
import type { IssueRow } from "./lookup.js"
import { addRelations, resolveAssigneeId, resolveParentId } from "./references.js"
import { indexForSearch } from "./search.js"
import { chargeIfDone, checkEntering, followStatus, loadGate, refuseEarlierPass } from "./transitions.js"

export type Edit = Omit<InputTo<"issues", "update">, "issue" | "comment">

/** The columns that an edit can change, each with the event that says so, in the order they are logged. */
const eventOfColumn = {
  title: "updated",
  description: "updated",
  status: "status_changed",
  priority: "priority_changed",
  issue_type: "updated",
  estimate: "updated",
  assignee_id: "assigned",
  sprint_id: "moved_to_sprint",
  parent_id: "updated",
  due_date: "updated"
} as const

export type Column = keyof typeof eventOfColumn

const asText = (value: string | number | null) => (value === null || value === "" ? null : String(value))

const eventOfClearing: Partial<Record<Column, string>> = { assignee_id: "unassigned", sprint_id: "removed_from_sprint" }

export const recordChange = Effect.fnUntraced(function* (tx: Tx, before: IssueRow, after: IssueRow, column: Column) {
  const sprintId = column === "sprint_id" ? (after.sprint_id ?? before.sprint_id) : null
  yield* recordIssueEvent(tx, tx.caller.id, after, {
    activity_type: (after[column] === null && eventOfClearing[column]) || eventOfColumn[column],
    field_name: column,
    old_value: asText(before[column]),
    new_value: asText(after[column]),
    ...(sprintId && { sprint_name: (yield* loadSprint(tx, sprintId)).name })
  })
})

/**
 * The one way that an existing issue changes, whichever operation asked. Every check comes before the issue's first
 * write. The log names the caller of `cause`, who differs when they set off a claim or close that was another's.
 */
export const editIssue: (tx: Tx, before: IssueRow, edit: Edit, cause?: Tx) => Work<void> = Effect.fnUntraced(function* (
  tx,
  before,
  edit,
  cause = tx
) {
  const assignee_id = yield* resolveAssigneeId(tx, before, edit.assignee)
  const sprint_id = yield* resolveSprintId(tx, before.project_id, edit.sprint)
  const labels = yield* planLabels(tx, before, edit)
  const asked = { ...edit, assignee_id, sprint_id, parent_id: yield* resolveParentId(tx, before, edit.parent) }
  const changed = (Object.keys(eventOfColumn) as Array<Column>).filter(
    (column) => asked[column] !== undefined && asText(asked[column]) !== asText(before[column])
  )
  const changes: Partial<Pick<IssueRow, Column>> = Object.fromEntries(changed.map((column) => [column, asked[column]]))
  const after = { ...before, ...changes }

  yield* respectLease(tx, before, after)
  if (edit.recheck && changes.status === "done") yield* refuseEarlierPass(tx, before)
  const move = { before, after, labels, edit }
  const gate = edit.attest || edit.attest_all ? yield* loadGate : undefined
  if (gate) yield* gate.attestAlong(tx, before, move)
  if (changes.status) yield* checkEntering(tx, move)

  yield* update(tx, "issues", before.id, {
    ...changes,
    ...leaseAfter(tx, before, after, edit.lease_seconds),
    completed_at: changes.status && (changes.status === "done" ? tx.now : null),
    updated_at: tx.now
  })
  yield* writeLabels(tx, before.id, labels)
  yield* addRelations(tx, after, edit)
  if ("title" in changes || "description" in changes) yield* indexForSearch(tx, after)
  if ("description" in changes) yield* recordDescription(tx, after)

  for (const column of changed) yield* recordChange(cause, before, after, column)
  if (changes.assignee_id) yield* notifyAssignee(tx, after, changes.assignee_id)
  yield* recordLabels(tx, after, labels)
  if (changes.status) yield* Effect.zipRight(chargeIfDone(tx, after), followStatus(cause, before, after))
  if (gate && edit.recheck) yield* gate.recheckLastStep(tx, after)
  if (gate) yield* gate.settleIntents(tx, before.id)
})
