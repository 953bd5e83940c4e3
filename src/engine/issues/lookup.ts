import type { Fragment } from "@effect/sql/Statement"
import * as Effect from "effect/Effect"
import { Refused } from "../../schemas/chaotic/errors.js"
import type { Page } from "../../schemas/chaotic/fields.js"
import type { Issue } from "../../schemas/chaotic/issues.js"
import { issueNotFound, isUuid } from "../../schemas/chaotic/names.js"
import { canReach, requireProject } from "../access.js"
import { labelsByHolder } from "../labels/labels.js"
import { page, theOnly } from "../rows.js"
import type { Db, Tx } from "../Tx.js"

/** An issue without its labels, and with the columns that only the engine uses. */
export interface IssueRow extends Omit<Issue, "labels"> {
  readonly seq: number
  readonly team_id: string
  /** The length of the current lease, by which an edit of the holder's extends it. */
  readonly lease_seconds: number | null
}

/** Selects `IssueRow`s from `issues i`. */
export const selectIssues = ({ sql }: Db, rest: Fragment, from: Fragment = sql.literal("issues i")) =>
  sql<IssueRow>`
    select i.id, i.project_id, i.identifier, i.number, i.source_id, i.title, i.description, i.status, i.priority, i.issue_type,
      i.estimate, i.assignee_id, (select name from users where id = i.assignee_id) as assignee_name,
      i.creator_id, (select name from users where id = i.creator_id) as creator_name, i.sprint_id, i.parent_id,
      i.due_date, i.completed_at, i.lease_expires_at, i.created_at, i.updated_at, i.seq, i.team_id, i.lease_seconds
    from ${from} ${rest}`

export const loadIssue = (db: Db, id: string) => theOnly(selectIssues(db, db.sql`where i.id = ${id}`))

const reachableWhere = (tx: Tx, condition: Fragment) =>
  Effect.map(selectIssues(tx, tx.sql`where ${condition}`), (issues) =>
    issues.filter(({ team_id, project_id }) => canReach(tx, team_id, project_id))
  )

/** An imported issue also answers to the id that it had in the tracker that it came from. */
const resolveSourceId = Effect.fnUntraced(function* (tx: Tx, ref: string) {
  const all = yield* reachableWhere(tx, tx.sql`i.source_id is not null and lower(i.source_id) = lower(${ref})`)
  const here = all.filter(({ project_id }) => project_id === tx.session.project)
  const matches = here.length > 0 ? here : all
  if (matches.length < 2) return matches[0] ?? (yield* issueNotFound(ref))
  const message = `${ref} was the id of several issues: ${matches.map(({ identifier }) => identifier).join(", ")}.`
  return yield* new Refused({ code: "ambiguous", message, hint: "Use one of those." })
})

/** The issue with that identifier, id or source id, if it is within the caller's reach. */
export const resolveIssue = Effect.fnUntraced(function* (tx: Tx, typed: string) {
  const ref = typed.trim()
  if (isUuid(ref)) {
    const [issue] = yield* selectIssues(tx, tx.sql`where i.id = ${ref}`)
    return issue
      ? yield* Effect.as(requireProject(tx, issue.team_id, issue.project_id), issue)
      : yield* issueNotFound(ref)
  }
  // Each team numbers its own issues, so two of the caller's teams may both have an APP-1.
  const reachable = yield* reachableWhere(tx, tx.sql`i.identifier = ${ref.toUpperCase()}`)
  const issue = reachable.length > 1 ? reachable.find(({ team_id }) => team_id === tx.session.team) : reachable[0]
  if (issue) return issue
  if (reachable.length === 0) return yield* resolveSourceId(tx, ref)
  const message = `${ref} names an issue in more than one of your teams.`
  return yield* new Refused({ code: "ambiguous", message, hint: "Choose one with: chaotic team use <team>" })
})

/** The issues as callers see them. */
export const presentIssues = Effect.fnUntraced(function* (db: Db, rows: ReadonlyArray<IssueRow>) {
  const labels = yield* labelsByHolder(db, "issue", rows)
  // Copying with `...rest` would be a fifth of the time of a list.
  return rows.map(
    (row): Issue => ({
      id: row.id,
      project_id: row.project_id,
      identifier: row.identifier,
      number: row.number,
      title: row.title,
      description: row.description,
      status: row.status,
      priority: row.priority,
      issue_type: row.issue_type,
      estimate: row.estimate,
      assignee_id: row.assignee_id,
      assignee_name: row.assignee_name,
      creator_id: row.creator_id,
      creator_name: row.creator_name,
      sprint_id: row.sprint_id,
      parent_id: row.parent_id,
      due_date: row.due_date,
      completed_at: row.completed_at,
      lease_expires_at: row.lease_expires_at,
      created_at: row.created_at,
      updated_at: row.updated_at,
      ...(row.source_id && { source_id: row.source_id }),
      labels: labels.get(row.id) ?? []
    })
  )
})

export const presentIssue = (db: Db, row: IssueRow) => theOnly(presentIssues(db, [row]))

/** The issue as callers see it, read again after a write. */
export const reloadIssue = (db: Db, id: string) => Effect.flatMap(loadIssue(db, id), (row) => presentIssue(db, row))

export const pageOfIssues = (db: Db, query: Fragment, paging: { readonly skip?: number; readonly limit?: number }) =>
  Effect.flatMap(page<IssueRow>(db, query, paging), ({ items, more }) =>
    Effect.map(presentIssues(db, items), (items): Page<Issue> => ({ items, more }))
  )
