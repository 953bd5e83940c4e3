import * as Effect from "effect/Effect"
import type { SourceIssue } from "../../../schemas/chaotic/transfer.js"
import { insertAll, type Row } from "../bulk.js"
import { baselineOf, descriptionOf, keyedComments, withHold } from "./baseline.js"
import { commentRow, type IssueImport } from "./context.js"
import type { Place } from "./plan.js"

export interface Placed {
  readonly issue: SourceIssue
  readonly sourceId: string
  readonly place: Place
}

/** Writes new issues with all that `issues.create` would, but past its gates and with the source's people and dates. */
export const createIssues = Effect.fnUntraced(function* (context: IssueImport, batch: ReadonlyArray<Placed>) {
  const { tx, project, source, people } = context
  const rows = (): Array<Row> => []
  const tables = {
    issues: rows(),
    issue_revisions: rows(),
    issue_labels: rows(),
    comments: rows(),
    events: rows(),
    imported_issues: rows()
  }

  for (const { issue: inFile, sourceId, place } of batch) {
    const issue = withHold(inFile)
    const { issueId: id, origin, number = 0 } = place
    const { title, status = "todo", priority = "no_priority", issue_type = "task" } = issue
    const { created_at = issue.updated_at ?? tx.now, updated_at = created_at } = issue
    const identifier = `${project.key}-${number}`
    const description = descriptionOf(issue)
    const creator_id = issue.creator ? people.idOf(issue.creator) : tx.caller.id
    const assignee_id = issue.assignee ? people.idOf(issue.assignee) : null
    const labelIds = [...new Set(issue.labels?.map(context.labelId))]
    const comments = keyedComments(issue)

    tables.issues.push({
      id,
      team_id: project.team_id,
      project_id: project.id,
      identifier,
      number,
      source_id: issue.id ?? null,
      status,
      priority,
      issue_type,
      estimate: issue.estimate ?? null,
      assignee_id,
      creator_id,
      due_date: issue.due_date ?? null,
      completed_at: status === "done" ? (issue.completed_at ?? updated_at) : null,
      created_at,
      updated_at,
      title,
      description
    })
    tables.issue_revisions.push({ id, issue_id: id, version: 1, author_id: creator_id, created_at, description })
    for (const label_id of labelIds) tables.issue_labels.push({ issue_id: id, label_id })
    for (const comment of comments) tables.comments.push(commentRow(context, id, comment))
    tables.events.push({
      id,
      activity_type: "created",
      created_at: tx.now,
      team_id: project.team_id,
      project_id: project.id,
      user_id: tx.caller.id,
      issue_id: id,
      issue_identifier: identifier,
      issue_title: title,
      issue_status: status,
      issue_assignee_id: assignee_id,
      label_ids: labelIds.join(" ") || null
    })
    const baseline = baselineOf(issue, comments, {
      columns: { status, priority, issue_type },
      comments: {}
    })
    tables.imported_issues.push({
      project_id: project.id,
      source,
      source_id: sourceId,
      origin,
      issue_id: id,
      baseline: JSON.stringify(baseline)
    })
  }

  yield* context.saveNames
  for (const [table, rows] of Object.entries(tables)) yield* insertAll(tx, table, rows)
})
