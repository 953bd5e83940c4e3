import * as Effect from "effect/Effect"
import { Refused } from "../../schemas/chaotic/errors.js"
import { paged } from "../../schemas/chaotic/fields.js"
import type { BudgetTransaction } from "../../schemas/chaotic/sprints.js"
import { requirePerson } from "../access.js"
import { resolveProject } from "../projects/projects.js"
import { page, update } from "../rows.js"
import type { Handlers } from "../Tx.js"
import { requireUnchanged } from "../unchanged.js"
import { recordSprintEvent } from "./events.js"
import { activeSprint, loadSprint, presentSprint, resolveSprint, sprintsOf } from "./sprints.js"

const raises = (before: number | null, asked: number | null | undefined) =>
  asked !== undefined && (asked ?? Infinity) > (before ?? Infinity)

export const handlers: Handlers<"sprints"> = {
  list: Effect.fnUntraced(function* (tx, input) {
    const sprints = yield* sprintsOf(tx, (yield* resolveProject(tx, input.project)).id)
    const wanted = sprints.filter(({ status }) => status === (input.status ?? status))
    return paged(wanted.reverse().map(presentSprint), input)
  }),

  get: (tx, { sprint, project }) => Effect.map(resolveSprint(tx, sprint, project), presentSprint),

  update: Effect.fnUntraced(function* (tx, { sprint: ref, project, status, expected, ...changes }) {
    const before = yield* resolveSprint(tx, ref, project)
    yield* requireUnchanged(before.name, before, expected)
    // A planned sprint with no budget is bound by the active one's, which an agent's close would pass on to it.
    const passedOn = before.status === "planned" ? (yield* activeSprint(tx, before.project_id))?.budget : undefined
    const limit = before.budget ?? (changes.budget === null ? null : (passedOn ?? null))
    if (raises(limit, changes.budget) || raises(before.token_budget, changes.token_budget)) {
      yield* requirePerson(tx, "raise or clear a budget")
    }
    if (status !== undefined && status !== before.status) {
      const message = "A sprint's status changes only when the active one is closed."
      return yield* new Refused({ code: "bad_sprint", message, hint: "Run: chaotic sprint close" })
    }
    yield* update(tx, "sprints", before.id, { ...changes, updated_at: tx.now })
    const after = yield* loadSprint(tx, before.id)
    for (const field_name of Object.keys(changes) as Array<keyof typeof changes>) {
      if (before[field_name] === after[field_name]) continue
      const values = { old_value: before[field_name]?.toString(), new_value: after[field_name]?.toString() }
      yield* recordSprintEvent(tx, after, { activity_type: "sprint_updated", field_name, ...values })
    }
    return presentSprint(after)
  }),

  close: Effect.fnUntraced(function* (tx, input) {
    const sprint = yield* resolveSprint(tx, input.sprint, input.project)
    if (sprint.status !== "active") {
      const message = `${sprint.name} is ${sprint.status}, and only the active sprint can be closed.`
      return yield* new Refused({ code: "not_active", message, hint: "See: chaotic sprint current" })
    }
    if (sprint.limbo) {
      const message = `${sprint.name} is already closed, and in limbo until its rituals are done.`
      return yield* new Refused({ code: "already_closed", message, hint: "See: chaotic ritual pending" })
    }
    const { carryOver, settleLimbo } = yield* Effect.promise(() => import("./rotation.js"))
    const next = yield* carryOver(tx, sprint)
    // Otherwise closing the sprint would be an agent's way to clear its budget.
    if (tx.caller.isAgent && next.budget === null) yield* update(tx, "sprints", next.id, { budget: sprint.budget })
    yield* update(tx, "sprints", sprint.id, { limbo: true, updated_at: tx.now })
    yield* recordSprintEvent(tx, sprint, { activity_type: "sprint_closed" })
    yield* settleLimbo(tx, sprint.project_id)
    return presentSprint(yield* loadSprint(tx, sprint.id))
  }),

  transactions: Effect.fnUntraced(function* (tx, input) {
    const { id } = yield* resolveSprint(tx, input.sprint, input.project)
    const query = tx.sql`
      select id, sprint_id, issue_id, user_id, points, tokens, created_at, issue_identifier, issue_title, sprint_name
      from budget_transactions where sprint_id = ${id} order by created_at desc, seq desc`
    return yield* page<BudgetTransaction>(tx, query, input)
  })
}
