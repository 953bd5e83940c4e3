import * as Effect from "effect/Effect"
import { recordIssueEvent } from "../events/record.js"
import { notifyAssignee } from "../inbox/notify.js"
import { update } from "../rows.js"
import type { InputTo, Tx } from "../Tx.js"
import { recordDescription } from "./description.js"
import { planLabels, recordLabels, writeLabels } from "./labelling.js"
import { leaseAfter, respectLease } from "./leases.js"
import type { IssueRow } from "./lookup.js"
import { addRelations, resolveAssigneeId, resolveParentId } from "./references.js"
import { indexForSearch } from "./search.js"
import { checkEntering } from "./transitions.js"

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
  parent_id: "updated",
  due_date: "updated"
} as const

type Column = keyof typeof eventOfColumn

const asText = (value: string | number | null) => (value === null || value === "" ? null : String(value))

/** The one way that an existing issue changes, whichever operation asked. Every check comes before the first write. */
export const editIssue = Effect.fnUntraced(function* (tx: Tx, before: IssueRow, edit: Edit) {
  const assignee_id = yield* resolveAssigneeId(tx, before, edit.assignee)
  const labels = yield* planLabels(tx, before, edit)
  const asked = { ...edit, assignee_id, parent_id: yield* resolveParentId(tx, before, edit.parent) }
  const changed = (Object.keys(eventOfColumn) as Array<Column>).filter(
    (column) => asked[column] !== undefined && asText(asked[column]) !== asText(before[column])
  )
  const changes: Partial<Pick<IssueRow, Column>> = Object.fromEntries(changed.map((column) => [column, asked[column]]))
  const after = { ...before, ...changes }

  yield* respectLease(tx, before, after)
  if (changes.status) yield* checkEntering(tx, after)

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

  for (const column of changed) {
    yield* recordIssueEvent(tx, tx.caller.id, after, {
      activity_type: column === "assignee_id" && after.assignee_id === null ? "unassigned" : eventOfColumn[column],
      field_name: column,
      old_value: asText(before[column]),
      new_value: asText(after[column])
    })
  }
  if (changes.assignee_id) yield* notifyAssignee(tx, after, changes.assignee_id)
  yield* recordLabels(tx, after, labels)
})
