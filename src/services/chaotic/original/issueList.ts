import * as Effect from "effect/Effect"
import * as Order from "effect/Order"
import * as Random from "effect/Random"
import { priorities } from "../../../schemas/chaotic/enums.js"
import { paged } from "../../../schemas/chaotic/fields.js"
import type { Issue, operations } from "../../../schemas/chaotic/issues.js"
import { fold } from "../../../schemas/chaotic/names.js"
import type { DecodedInput } from "../../../schemas/chaotic/operation.js"
import { type Api, path, type Query } from "./api.js"
import * as lookups from "./lookups.js"
import { sprint as findSprint } from "./sprints.js"

type Filters = DecodedInput<typeof operations.list>

const rankIn = (order: ReadonlyArray<string>, value: string) => order.indexOf(value)
const statusOrder = ["in_progress", "in_review", "todo", "backlog", "done", "canceled"]

const ascending = {
  created: Order.mapInput(Order.number, (issue: Issue) => Date.parse(issue.created_at)),
  updated: Order.mapInput(Order.number, (issue: Issue) => Date.parse(issue.updated_at)),
  priority: Order.mapInput(Order.number, (issue: Issue) => -rankIn(priorities, issue.priority)),
  status: Order.mapInput(Order.number, (issue: Issue) => rankIn(statusOrder, issue.status)),
  title: Order.mapInput(Order.string, (issue: Issue) => issue.title),
  estimate: Order.mapInput(Order.number, (issue: Issue) => issue.estimate ?? -1)
}

const toQuery = Effect.fnUntraced(function* (api: Api, filters: Filters) {
  const {
    project,
    team,
    all_projects,
    all_teams,
    assignee,
    exclude_assignee = [],
    parent,
    sprint: sprintRef,
    skip: _,
    limit: __,
    include: ___,
    ...same
  } = filters
  const hasSprint = sprintRef !== undefined && !/^(no_sprint|none)$/i.test(sprintRef)
  const sprint = hasSprint ? yield* findSprint(api, sprintRef, project) : undefined
  const isWide = (project ?? sprint) === undefined && (all_teams || all_projects || team)
  const project_id = isWide ? undefined : yield* lookups.projectId(api, project ?? sprint?.project_id, team)
  const teamId = project_id ? lookups.teamIdOfProject(api, project_id) : lookups.teamId(api, team)
  const person = (ref: string) =>
    ref.toLowerCase() === "unassigned" ? Effect.succeed("unassigned") : lookups.userId(api, teamId, ref)
  return {
    ...same,
    project_id,
    team_id: isWide && !all_teams ? yield* teamId : undefined,
    assignee_id: assignee && (yield* person(assignee)),
    exclude_assignee_id: yield* Effect.forEach(exclude_assignee, person),
    sprint_id: sprint?.id ?? (sprintRef && "no_sprint"),
    parent_id: parent && (yield* lookups.issue(api, parent)).id
  } satisfies Query
})

/**
 * The original sorts some keys only within a page, takes `%` and `_` as wildcards and folds only ASCII letters. In
 * those cases the whole list is fetched, and searched and sorted here.
 */
export const listIssues = Effect.fnUntraced(function* (api: Api, filters: Filters) {
  const query = yield* toQuery(api, filters)
  const { search, sort_by = query.team_id ? "updated" : "created", order = "desc" } = filters
  const isSearchedThere = search === undefined || !/[^ -~]|[%_\\]/.test(search)
  const isSortedThere = !["priority", "status", "random"].includes(sort_by)
  if (isSearchedThere && isSortedThere) return yield* api.page<Issue>("/issues", filters, query)

  const issues = yield* api.all<Issue>("/issues", { ...query, search: isSearchedThere ? search : undefined })
  const wanted = isSearchedThere ? undefined : fold(search)
  const found = issues.filter(
    ({ identifier, title, description }) =>
      !wanted || fold([identifier, title, description].join("\n")).includes(wanted)
  )
  if (sort_by === "random") return paged([...(yield* Random.shuffle(found))], filters)
  const byKey = Order.combine(ascending[sort_by], ascending.created)
  return paged(found.sort(order === "asc" ? byKey : Order.reverse(byKey)), filters)
})

export const listReady = Effect.fnUntraced(function* (api: Api, input: DecodedInput<typeof operations.ready>) {
  const { project, team, all_projects, limit, ...whose } = input
  const scope =
    project === undefined && (all_projects || team)
      ? path`/teams/${yield* lookups.teamId(api, team)}`
      : path`/projects/${yield* lookups.projectId(api, project, team)}`
  return yield* api.page<Issue>(`${scope}/issues/ready`, { limit }, whose)
})
