import * as Effect from "effect/Effect"
import { uuid } from "../../schemas/uuid.js"
import { recordIssueEvent } from "../events/record.js"
import { issueCounter, resolveProject } from "../projects/projects.js"
import { insert, nextNumber } from "../rows.js"
import { resolveSprintId } from "../sprints/sprints.js"
import type { InputTo, Tx } from "../Tx.js"
import { recordDescription } from "./description.js"
import { planLabels, writeLabels } from "./labelling.js"
import { leaseAfter, noLease } from "./leases.js"
import { loadIssue, presentIssue } from "./lookup.js"
import { addRelations, resolveAssigneeId, resolveParentId } from "./references.js"
import { indexForSearch } from "./search.js"
import { chargeIfDone, checkEntering } from "./transitions.js"

export const createIssue = Effect.fnUntraced(function* (tx: Tx, input: InputTo<"issues", "create">) {
  const project = yield* resolveProject(tx, input.project)
  const number = yield* nextNumber(tx, project.team_id, issueCounter(project.key))
  const place = { id: uuid(), team_id: project.team_id, project_id: project.id }
  const holding = {
    status: input.status ?? "backlog",
    assignee_id: (yield* resolveAssigneeId(tx, place, input.assignee)) ?? null
  }
  const sprint_id = yield* resolveSprintId(tx, project.id, input.sprint)
  const labels = yield* planLabels(tx, place, input)
  const row = {
    ...place,
    ...holding,
    ...leaseAfter(tx, { ...holding, ...noLease }, holding),
    number,
    identifier: `${project.key}-${number}`,
    title: input.title,
    description: input.description,
    priority: input.priority ?? "no_priority",
    issue_type: input.issue_type ?? "task",
    estimate: input.estimate ?? null,
    creator_id: tx.caller.id,
    parent_id: yield* resolveParentId(tx, place, input.parent),
    sprint_id,
    due_date: input.due_date,
    completed_at: holding.status === "done" ? tx.now : null,
    created_at: tx.now,
    updated_at: tx.now
  }
  yield* checkEntering(tx, { after: row, labels, edit: input })

  yield* insert(tx, "issues", row)
  const issue = yield* loadIssue(tx, row.id)
  yield* writeLabels(tx, issue.id, labels)
  yield* chargeIfDone(tx, issue)
  yield* indexForSearch(tx, issue)
  const relations = yield* addRelations(tx, issue, input)
  yield* recordDescription(tx, issue)
  yield* recordIssueEvent(tx, tx.caller.id, issue, { activity_type: "created" })
  return { ...(yield* presentIssue(tx, issue)), ...(relations.length > 0 && { relations_created: relations }) }
})
