import * as Effect from "effect/Effect"
import { renewLeases } from "../issues/expiry.js"
import { sprintOccasion } from "../rituals/occasion.js"
import { groupsOf, ritualsOf } from "../rituals/rituals.js"
import { nextInTurn } from "../rituals/selection.js"
import { pendingOf } from "../rituals/standing.js"
import { update } from "../rows.js"
import { NeedsWrite, type Tx } from "../Tx.js"
import { recordSprintEvent } from "./events.js"
import { activeSprint, ensureSprint, type SprintRow } from "./sprints.js"

/** Moves the sprint's unfinished issues to the next one, and succeeds with that. */
export const carryOver = Effect.fnUntraced(function* (tx: Tx, sprint: SprintRow) {
  const next = yield* ensureSprint(tx, sprint.project_id, "planned")
  yield* tx.sql`
    update issues set sprint_id = ${next.id} where sprint_id = ${sprint.id} and status not in ('done', 'canceled')`
  return next
})

const advanceTurns = Effect.fnUntraced(function* (tx: Tx, projectId: string) {
  const all = yield* ritualsOf(tx, projectId, { include_inactive: true })
  for (const group of yield* groupsOf(tx, projectId)) {
    if (group.selection_mode !== "round_robin") continue
    const members = all.filter(({ group_id, is_active }) => group_id === group.id && is_active)
    yield* update(tx, "ritual_groups", group.id, { last_selected_ritual_id: nextInTurn(group, members, all)?.id })
  }
})

/** Completes the active sprint, and succeeds with the one that takes its place. */
export const rotate = Effect.fnUntraced(function* (tx: Tx, sprint: SprintRow) {
  const { project_id } = sprint
  const next = yield* carryOver(tx, sprint)
  yield* update(tx, "sprints", sprint.id, { status: "completed", limbo: false, updated_at: tx.now })
  yield* update(tx, "sprints", next.id, { status: "active", updated_at: tx.now })
  yield* ensureSprint(tx, project_id, "planned", next.budget)
  yield* advanceTurns(tx, project_id)
  if (sprint.limbo) yield* renewLeases(tx, tx.sql`project_id = ${project_id}`)
  yield* recordSprintEvent(tx, sprint, { activity_type: "sprint_completed" })
  yield* recordSprintEvent(tx, next, { activity_type: "sprint_started" })
  return next
})

/** Ends limbo if nothing is pending. Succeeds with the sprint that is in limbo afterwards, if one is. */
export const settleLimbo = Effect.fnUntraced(function* (tx: Tx, projectId: string) {
  const sprint = yield* activeSprint(tx, projectId)
  if (!sprint?.limbo) return undefined
  if ((yield* pendingOf(tx, sprintOccasion(sprint))).length > 0) return sprint
  if (!tx.canWrite) return yield* new NeedsWrite()
  return yield* Effect.as(rotate(tx, sprint), undefined)
})
