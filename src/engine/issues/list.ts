import type { Fragment } from "@effect/sql/Statement"
import * as Effect from "effect/Effect"
import { Refused } from "../../schemas/chaotic/errors.js"
import type { Label } from "../../schemas/chaotic/labels.js"
import { fold, isUuid } from "../../schemas/chaotic/names.js"
import { withinReach } from "../access.js"
import { resolveProject } from "../projects/projects.js"
import { among } from "../rows.js"
import { resolveSprint } from "../sprints/sprints.js"
import type { InputTo, Tx } from "../Tx.js"
import { resolveUserId } from "../teams/people.js"
import { resolveTeamId } from "../teams/teams.js"
import { pageOfIssues, resolveIssue, selectIssues } from "./lookup.js"
import { containing } from "./search.js"

type Filters = InputTo<"issues", "list">

/** Which issues are looked at, and the team whose names the filters use. */
export const resolveReach = Effect.fnUntraced(function* (
  tx: Tx,
  input: Pick<Filters, "project" | "team" | "all_projects" | "all_teams">
) {
  if (input.project === undefined && (input.all_teams || input.all_projects || input.team)) {
    const teamId = input.all_teams ? undefined : yield* resolveTeamId(tx, input.team)
    return { teamId, isProject: false, where: withinReach(tx, "i", teamId) }
  }
  const project = yield* resolveProject(tx, input.project, input.team)
  return { teamId: project.team_id, isProject: true, where: tx.sql`i.project_id = ${project.id}` }
})

const labelConditions = Effect.fnUntraced(function* (tx: Tx, { label = [], exclude_label = [], label_match }: Filters) {
  if (label.length + exclude_label.length === 0) return []
  const { sql } = tx
  const labels = yield* sql<Label>`select id, name from labels where ${among(tx, "team_id", tx.caller.roles.keys())}`
  const hasAnyOf = (names: ReadonlyArray<string>) => {
    const wanted = new Set(names.map(fold))
    const ids = labels.filter(({ name }) => wanted.has(fold(name))).map(({ id }) => id)
    return sql`exists (select 1 from issue_labels il where il.issue_id = i.id and ${among(tx, "il.label_id", ids)})`
  }
  return [
    ...(label_match === "any" && label.length > 0 ? [hasAnyOf(label)] : label.map((name) => hasAnyOf([name]))),
    ...(exclude_label.length > 0 ? [sql`not ${hasAnyOf(exclude_label)}`] : [])
  ]
})

/** An id is taken as it is, so that the issues of someone who has left can still be found. */
const assigneeId = (tx: Tx, teamId: string | undefined, ref: string) => {
  if (ref.toLowerCase() === "unassigned") return Effect.succeed(null)
  return isUuid(ref) ? Effect.succeed(ref) : resolveUserId(tx, teamId, ref)
}

export const filterConditions = Effect.fnUntraced(function* (tx: Tx, teamId: string | undefined, filters: Filters) {
  const { sql } = tx
  const conditions: Array<Fragment> = yield* labelConditions(tx, filters)
  for (const [column, wanted = [], unwanted = []] of [
    ["i.status", filters.status, filters.exclude_status],
    ["i.priority", filters.priority, filters.exclude_priority],
    ["i.issue_type", filters.issue_type && [filters.issue_type], filters.exclude_issue_type]
  ] as const) {
    if (wanted.length > 0) conditions.push(sql`${sql.literal(column)} in ${sql.in([...new Set(wanted)])}`)
    if (unwanted.length > 0) conditions.push(sql`${sql.literal(column)} not in ${sql.in([...new Set(unwanted)])}`)
  }
  if (filters.assignee !== undefined) {
    const id = yield* assigneeId(tx, teamId, filters.assignee)
    conditions.push(id === null ? sql`i.assignee_id is null` : sql`i.assignee_id = ${id}`)
  }
  if (filters.exclude_assignee?.length) {
    const ids = yield* Effect.forEach(filters.exclude_assignee, (ref) => assigneeId(tx, teamId, ref))
    conditions.push(
      sql`not ${among(
        tx,
        "coalesce(i.assignee_id, '')",
        ids.map((id) => id ?? "")
      )}`
    )
  }
  if (filters.parent !== undefined) conditions.push(sql`i.parent_id = ${(yield* resolveIssue(tx, filters.parent)).id}`)
  return conditions
})

const sortColumns = {
  created: ["i.created_at"],
  updated: ["i.updated_at"],
  priority: ["i.priority_rank", "i.created_at"],
  status: ["i.status_rank", "i.created_at"],
  title: ["i.title"],
  estimate: ["coalesce(i.estimate, -1)"],
  random: ["random()"]
}

export const listIssues = Effect.fnUntraced(function* (tx: Tx, filters: Filters) {
  const { sql } = tx
  const hasSprint = filters.sprint !== undefined && !/^(no_sprint|none)$/i.test(filters.sprint)
  const sprint = hasSprint ? yield* resolveSprint(tx, filters.sprint, filters.project) : undefined
  const reach = yield* resolveReach(tx, { ...filters, project: filters.project ?? sprint?.project_id })
  const search = filters.search === undefined ? undefined : containing(tx, filters.search)
  const where = sql.and([
    reach.where,
    ...(search ? [search.where] : []),
    ...(yield* filterConditions(tx, reach.teamId, filters)),
    ...(filters.sprint === undefined ? [] : [sprint ? sql`i.sprint_id = ${sprint.id}` : sql`i.sprint_id is null`])
  ])
  const columns = sortColumns[filters.sort_by ?? (reach.isProject || filters.all_teams ? "created" : "updated")]
  const order = [...columns, "i.seq"].map((column) => `${column} ${filters.order ?? "desc"}`).join(", ")
  return yield* pageOfIssues(
    tx,
    selectIssues(tx, sql`where ${where} order by ${sql.literal(order)}`, search?.from),
    filters
  )
})

/** The one rule for whether work can start on `i`. Its first line is the condition of the index `issues_waiting`. */
const isReady = ({ sql }: Tx) => sql`
  i.status in ('backlog', 'todo') and i.issue_type <> 'epic'
  and not exists (
    select 1 from relations r join issues blocker on blocker.id = r.issue_id
    where r.related_issue_id = i.id and r.relation_type = 'blocks' and blocker.status not in ('done', 'canceled'))`

/** Ready, and with the assignee that was asked for: by default, nobody. */
export const readyWhere = (
  tx: Tx,
  whose: Pick<InputTo<"work", "next">, "mine" | "include_mine" | "include_assigned">
) => {
  const { sql, caller } = tx
  if (whose.mine && whose.include_assigned) {
    const message = "Ask for mine or for include_assigned, not both."
    return Effect.fail(new Refused({ code: "conflicting_options", message }))
  }
  const [mine, nobodys] = [sql`i.assignee_id = ${caller.id}`, sql`i.assignee_id is null`]
  const assignee = whose.mine ? mine : whose.include_mine ? sql`(${mine} or ${nobodys})` : nobodys
  return Effect.succeed(whose.include_assigned ? isReady(tx) : sql`${isReady(tx)} and ${assignee}`)
}

export const listReady = Effect.fnUntraced(function* (tx: Tx, input: InputTo<"issues", "ready">) {
  const { sql } = tx
  const conditions = [(yield* resolveReach(tx, input)).where, yield* readyWhere(tx, input)]
  const query = selectIssues(tx, sql`where ${sql.and(conditions)} order by i.priority_rank, i.created_at, i.seq`)
  return yield* pageOfIssues(tx, query, input)
})

export const listChildren = (tx: Tx, parentId: string, paging: { readonly skip?: number; readonly limit?: number }) =>
  pageOfIssues(tx, selectIssues(tx, tx.sql`where i.parent_id = ${parentId} order by i.created_at, i.seq`), paging)
