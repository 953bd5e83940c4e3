import * as Effect from "effect/Effect"
import type { Label } from "../../schemas/chaotic/labels.js"
import { recordIssueEvent } from "../events/record.js"
import { resolveLabels } from "../labels/labels.js"
import { insert } from "../rows.js"
import type { InputTo, Tx } from "../Tx.js"
import type { IssueRow } from "./lookup.js"

type LabelChanges = Pick<InputTo<"issues", "update">, "labels" | "add_labels" | "remove_labels">

/** Works out which labels an edit adds and takes away, without writing. */
export const planLabels = Effect.fnUntraced(function* (
  tx: Tx,
  issue: Pick<IssueRow, "id" | "team_id">,
  changes: LabelChanges
) {
  const { labels, add_labels = [], remove_labels = [] } = changes
  if (labels === undefined && add_labels.length + remove_labels.length === 0) return { added: [], removed: [] }
  const current = yield* tx.sql<Label>`
    select l.* from issue_labels il join labels l on l.id = il.label_id where il.issue_id = ${issue.id}`
  const base = labels ? yield* resolveLabels(tx, issue.team_id, labels) : current
  const wanted = new Map(
    [...base, ...(yield* resolveLabels(tx, issue.team_id, add_labels))].map((label) => [label.id, label])
  )
  for (const { id } of yield* resolveLabels(tx, issue.team_id, remove_labels)) wanted.delete(id)
  return {
    added: [...wanted.values()].filter((label) => !current.some(({ id }) => id === label.id)),
    removed: current.filter(({ id }) => !wanted.has(id))
  }
})

export type LabelPlan = Effect.Effect.Success<ReturnType<typeof planLabels>>

export const writeLabels = Effect.fnUntraced(function* (tx: Tx, issue_id: string, { added, removed }: LabelPlan) {
  for (const { id } of added) yield* insert(tx, "issue_labels", { issue_id, label_id: id })
  for (const { id } of removed)
    yield* tx.sql`delete from issue_labels where issue_id = ${issue_id} and label_id = ${id}`
})

export const recordLabels = Effect.fnUntraced(function* (tx: Tx, issue: IssueRow, { added, removed }: LabelPlan) {
  for (const { name } of added) {
    yield* recordIssueEvent(tx, tx.caller.id, issue, {
      activity_type: "labeled",
      field_name: "labels",
      new_value: name
    })
  }
  for (const { name } of removed) {
    yield* recordIssueEvent(tx, tx.caller.id, issue, {
      activity_type: "unlabeled",
      field_name: "labels",
      old_value: name
    })
  }
})
