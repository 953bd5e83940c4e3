import * as Effect from "effect/Effect"
import type { Traits } from "../../schemas/chaotic/conditions.js"
import type { Trigger } from "../../schemas/chaotic/enums.js"
import { type Happening, recordIssueEvent } from "../events/record.js"
import type { LabelPlan } from "../issues/labelling.js"
import type { IssueRow } from "../issues/lookup.js"
import { recordSprintEvent } from "../sprints/events.js"
import type { SprintRow } from "../sprints/sprints.js"
import type { Db, Tx } from "../Tx.js"

/** What rituals are done for: an issue, or a sprint that was closed. */
export interface Occasion {
  readonly column: "issue_id" | "sprint_id"
  readonly id: string
  readonly project_id: string
  readonly triggers: ReadonlyArray<Trigger>
  /** Each state that an issue is seen in. A ritual applies if its conditions hold in any. */
  readonly traits?: ReadonlyArray<Traits>
  readonly issue?: IssueRow
  readonly record: (tx: Tx, happening: Happening) => ReturnType<typeof recordIssueEvent>
}

export const sprintOccasion = (sprint: SprintRow): Occasion => ({
  column: "sprint_id",
  id: sprint.id,
  project_id: sprint.project_id,
  triggers: ["every_sprint"],
  record: (tx, happening) => recordSprintEvent(tx, sprint, happening)
})

export const traitsOf = (issue: Omit<Traits, "labels">, labels: ReadonlyArray<{ readonly name: string }>): Traits => ({
  estimate: issue.estimate,
  priority: issue.priority,
  issue_type: issue.issue_type,
  status: issue.status,
  labels: labels.map(({ name }) => name)
})

/** With an edit under way, the issue is seen both before and after it, so that the edit cannot dodge a condition. */
export const issueOccasion = Effect.fnUntraced(function* (
  { sql }: Db,
  issue: IssueRow,
  edit?: { readonly after: Omit<Traits, "labels">; readonly labels: LabelPlan }
) {
  const labels = yield* sql<{ id: string; name: string }>`
    select l.id, l.name from issue_labels il join labels l on l.id = il.label_id where il.issue_id = ${issue.id}`
  const traits = [traitsOf(issue, labels)]
  if (edit) {
    const kept = labels.filter(({ id }) => !edit.labels.removed.some((label) => label.id === id))
    traits.push(traitsOf({ ...edit.after, status: issue.status }, [...kept, ...edit.labels.added]))
  }
  const occasion: Occasion = {
    column: "issue_id",
    id: issue.id,
    project_id: issue.project_id,
    triggers: ["ticket_close", "ticket_claim"],
    traits,
    issue,
    record: (tx, happening) => recordIssueEvent(tx, tx.caller.id, issue, happening)
  }
  return occasion
})

/** Matches the attestations or runs of the occasion that still count. */
export const countsFor = ({ sql }: Db, { column, id }: Pick<Occasion, "column" | "id">) =>
  sql`${sql(column)} = ${id} and voided_at is null`
