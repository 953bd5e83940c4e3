import type { Fragment } from "@effect/sql/Statement"
import * as Effect from "effect/Effect"
import { type Priority, priorities } from "../../schemas/chaotic/enums.js"
import type { Label } from "../../schemas/chaotic/labels.js"
import { fold, isUuid, pickAssignee } from "../../schemas/chaotic/names.js"
import { withinReach } from "../access.js"
import { resolveProject } from "../projects/projects.js"
import { among } from "../rows.js"
import type { InputTo, Tx } from "../Tx.js"
import { type Person, resolveUserId } from "../teams/people.js"
import { resolveTeamId } from "../teams/teams.js"
import { resolveIssue } from "./lookup.js"
import type { Condition } from "./plan.js"

export type Filters = InputTo<"issues", "list">

/** Which issues are looked at, and the team whose names the filters use. */
export const resolveReach = Effect.fnUntraced(function* (
  tx: Tx,
  input: Pick<Filters, "project" | "team" | "all_projects" | "all_teams">
) {
  const { sql } = tx
  if (input.project === undefined && (input.all_teams || input.all_projects || input.team)) {
    const teamId = input.all_teams ? undefined : yield* resolveTeamId(tx, input.team)
    const teams = among(tx, "team_id", teamId ? [teamId] : tx.caller.roles.keys())
    const projects = sql`i.project_id in (select id from projects where ${teams})`
    return { teamId, isProject: false, where: withinReach(tx, "i", teamId), projects }
  }
  const project = yield* resolveProject(tx, input.project, input.team)
  const where = sql`i.project_id = ${project.id}`
  return { teamId: project.team_id, isProject: true, where, projects: where }
})

type Reach = Effect.Effect.Success<ReturnType<typeof resolveReach>>

/** A condition that an index serves: by itself, or within the given projects. */
export const indexed = ({ sql }: Tx, where: Fragment, projects?: Fragment): Condition => ({
  where,
  candidates: sql`select i.seq from issues i where ${sql.and(projects ? [projects, where] : [where])}`
})

const labelConditions = Effect.fnUntraced(function* (tx: Tx, { label = [], exclude_label = [], label_match }: Filters) {
  if (label.length + exclude_label.length === 0) return []
  const { sql } = tx
  const labels = yield* sql<Label>`select id, name from labels where ${among(tx, "team_id", tx.caller.roles.keys())}`
  const hasAnyOf = (names: ReadonlyArray<string>): Condition => {
    const wanted = new Set(names.map(fold))
    const ids = labels.filter(({ name }) => wanted.has(fold(name))).map(({ id }) => id)
    const isWanted = among(tx, "il.label_id", ids)
    return {
      where: sql`exists (select 1 from issue_labels il where il.issue_id = i.id and ${isWanted})`,
      // Unlike a join, this lookup is skipped when the candidates are only counted.
      candidates: sql`select (select seq from issues where id = il.issue_id) as seq from issue_labels il where ${isWanted}`
    }
  }
  return [
    ...(label_match === "any" && label.length > 0 ? [hasAnyOf(label)] : label.map((name) => hasAnyOf([name]))),
    ...(exclude_label.length > 0 ? [{ where: sql`not ${hasAnyOf(exclude_label).where}` }] : [])
  ]
})

/** Someone who has left, or whom only an import named, is known by the issues that they hold. */
const outsiderId = Effect.fnUntraced(function* (tx: Tx, teamId: string | undefined, ref: string) {
  // SQLite's `lower` knows only ASCII, so the names are compared here.
  const wanted = fold(ref.trim())
  const users = yield* tx.sql<Person>`select id, name, email from users`
  const namesakes = users.filter(({ name, email }) => fold(name) === wanted || fold(email) === wanted)
  const holders = yield* Effect.filter(namesakes, ({ id }) =>
    Effect.map(
      // `is true` keeps SQLite off the team's index, and so on the assignee's.
      tx.sql`select 1 from issues i where i.assignee_id = ${id} and (${withinReach(tx, "i", teamId)}) is true limit 1`,
      (held) => held.length > 0
    )
  )
  return (yield* pickAssignee(holders, ref)).id
})

const assigneeId = (tx: Tx, teamId: string | undefined, ref: string) => {
  if (ref.toLowerCase() === "unassigned") return Effect.succeed(null)
  if (isUuid(ref)) return Effect.succeed(ref)
  return Effect.catchTag(resolveUserId(tx, teamId, ref), "NotFound", () => outsiderId(tx, teamId, ref))
}

const rankOf = (priority: Priority) => priorities.length - 1 - priorities.indexOf(priority)

export const filterConditions = Effect.fnUntraced(function* (tx: Tx, { teamId, projects }: Reach, filters: Filters) {
  const { sql } = tx
  const conditions: Array<Condition> = yield* labelConditions(tx, filters)
  const isIn = (column: string, values: ReadonlyArray<string | number>) =>
    sql`${sql.literal(column)} in ${sql.in([...new Set(values)])}`
  for (const [column, wanted = [], unwanted = []] of [
    ["i.status", filters.status, filters.exclude_status],
    ["i.priority_rank", filters.priority?.map(rankOf), filters.exclude_priority?.map(rankOf)],
    ["i.issue_type", filters.issue_type && [filters.issue_type], filters.exclude_issue_type]
  ] as const) {
    if (wanted.length > 0) conditions.push(indexed(tx, isIn(column, wanted), projects))
    if (unwanted.length > 0) conditions.push({ where: sql`not ${isIn(column, unwanted)}` })
  }
  if (filters.assignee !== undefined) {
    const id = yield* assigneeId(tx, teamId, filters.assignee)
    conditions.push(id === null ? { where: sql`i.assignee_id is null` } : indexed(tx, sql`i.assignee_id = ${id}`))
  }
  if (filters.exclude_assignee?.length) {
    const ids = yield* Effect.forEach(filters.exclude_assignee, (ref) =>
      Effect.map(assigneeId(tx, teamId, ref), (id) => id ?? "")
    )
    conditions.push({ where: sql`not ${among(tx, "coalesce(i.assignee_id, '')", ids)}` })
  }
  if (filters.parent !== undefined) {
    conditions.push(indexed(tx, sql`i.parent_id = ${(yield* resolveIssue(tx, filters.parent)).id}`))
  }
  return conditions
})
