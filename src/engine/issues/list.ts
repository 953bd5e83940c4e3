import * as Effect from "effect/Effect"
import { resolveSprint } from "../sprints/sprints.js"
import type { Tx } from "../Tx.js"
import { including } from "./children.js"
import { type Filters, filterConditions, indexed, resolveReach } from "./filters.js"
import { pageOfIssues } from "./lookup.js"
import { type Condition, issuesMeeting } from "./plan.js"
import { containing } from "./search.js"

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
  const {
    skip = 0,
    limit,
    order = "desc",
    sort_by = reach.isProject || filters.all_teams ? "created" : "updated"
  } = filters
  const isNewestFirst = order === "desc" && (sort_by === "created" || sort_by === "updated")
  const enough = limit === undefined ? undefined : skip + limit
  const conditions: Array<Condition> = [reach, ...(yield* filterConditions(tx, reach, filters))]
  if (filters.sprint !== undefined) {
    conditions.push(sprint ? indexed(tx, sql`i.sprint_id = ${sprint.id}`) : { where: sql`i.sprint_id is null` })
  }
  if (filters.search !== undefined)
    conditions.push(yield* containing(tx, filters.search, isNewestFirst ? enough : undefined))
  const sorting = [...sortColumns[sort_by], "i.seq"].map((column) => `${column} ${order}`).join(", ")
  const { items, more } = yield* pageOfIssues(tx, yield* issuesMeeting(tx, conditions, sorting, enough), filters)
  return { items: filters.include ? yield* including[filters.include](tx, items) : items, more }
})
