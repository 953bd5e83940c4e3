import * as Effect from "effect/Effect"
import { isClosed } from "../../schemas/chaotic/enums.js"
import { Conflict, Refused } from "../../schemas/chaotic/errors.js"
import { inArrears } from "../../schemas/chaotic/gateErrors.js"
import { uuid } from "../../schemas/uuid.js"
import { loadProject } from "../projects/projects.js"
import { insert } from "../rows.js"
import { activeSprint } from "../sprints/sprints.js"
import type { Tx, Work } from "../Tx.js"
import type { Edit } from "./edit.js"
import type { LabelPlan } from "./labelling.js"
import type { IssueRow } from "./lookup.js"

type Entering = Pick<
  IssueRow,
  "id" | "project_id" | "identifier" | "title" | "status" | "estimate" | "priority" | "issue_type" | "assignee_id"
>

/** A change of an issue that has not been written yet. A new issue has no `before`. */
export interface Move {
  readonly before?: IssueRow
  readonly after: Entering
  readonly labels: LabelPlan
  readonly edit: Edit
}

export const loadGate = Effect.promise(() => import("../rituals/gate.js"))

const hasRituals = ({ sql }: Tx, projectId: string) =>
  Effect.map(sql`select 1 from rituals where project_id = ${projectId} limit 1`, (rows) => rows.length > 0)

const estimateRequired = ({ before }: Move, when: string) =>
  new Refused({
    code: "estimate_required",
    message: `This project requires an estimate before ${when}.`,
    hint: before
      ? `Set one with: chaotic issue update ${before.identifier} --estimate <points>`
      : "Add --estimate <points>."
  })

/** The project's rules for entering a status, in the order that they refuse. Only the rituals' check may write. */
export const entryChecks = Effect.fnUntraced(function* (tx: Tx, move: Move, ritualsAllow: Work<void>) {
  const { project_id, status, estimate } = move.after
  const sprint = yield* activeSprint(tx, project_id)
  const startsEstimated = Effect.gen(function* () {
    if (status !== "in_progress" || estimate !== null || tx.caller.isInteractive) return
    if ((yield* loadProject(tx, project_id)).require_estimate_on_claim) yield* estimateRequired(move, "work starts")
  })
  const sprintAllows = Effect.gen(function* () {
    if (sprint?.limbo) yield* (yield* loadGate).refuseForLimbo(tx, sprint)
    if (sprint?.budget != null && sprint.points_spent > sprint.budget)
      yield* inArrears(sprint.budget, sprint.points_spent)
  })
  const closesEstimated = Effect.gen(function* () {
    if (!sprint || status !== "done" || estimate !== null) return
    const { unestimated_handling } = yield* loadProject(tx, project_id)
    if (unestimated_handling === "block_until_estimated") yield* estimateRequired(move, "an issue is closed")
  })
  const between = move.before ? [ritualsAllow, sprintAllows] : [sprintAllows, ritualsAllow]
  return [startsEstimated, ...between, closesEstimated] as ReadonlyArray<Work<void>>
})

/** Creating and updating both pass through here. */
export const checkEntering: (tx: Tx, move: Move) => Work<void> = Effect.fnUntraced(function* (tx, move) {
  const { project_id, status } = move.after
  if (status !== "in_progress" && !isClosed(status)) return
  const ritualsAllow = Effect.gen(function* () {
    if (status === "canceled" || !(yield* hasRituals(tx, project_id))) return
    yield* (yield* loadGate).requireRituals(tx, status === "done" ? "close" : "claim", move)
  })
  for (const check of yield* entryChecks(tx, move, ritualsAllow)) yield* check
})

/** For whoever holds the issue or ran its checks. Only their client can tell whether its checkout has changed since. */
export const refuseEarlierPass = Effect.fnUntraced(function* ({ sql, caller }: Tx, issue: IssueRow, justRunId = "") {
  const passes = yield* sql<{ user_id: string }>`
    select user_id from ritual_runs
    where issue_id = ${issue.id} and ritual_id <> ${justRunId} and exit_code = 0 and voided_at is null`
  if (!passes.some(({ user_id }) => caller.id === user_id || caller.id === issue.assignee_id)) return
  return yield* new Conflict({
    code: "checks_passed_earlier",
    message: `The checks of ${issue.identifier} passed earlier, and the code may have changed since.`,
    hint: `Run: chaotic issue close ${issue.identifier}`
  })
})

/** Closing costs the active sprint the issue's estimate, or one point, whichever sprint the issue is in. */
export const chargeIfDone = Effect.fnUntraced(function* (tx: Tx, issue: Entering) {
  const sprint = issue.status === "done" ? yield* activeSprint(tx, issue.project_id) : undefined
  if (!sprint) return
  const points = issue.estimate ?? 1
  yield* tx.sql`update sprints set points_spent = points_spent + ${points} where id = ${sprint.id}`
  yield* insert(tx, "budget_transactions", {
    id: uuid(),
    sprint_id: sprint.id,
    issue_id: issue.id,
    user_id: tx.caller.id,
    points,
    issue_identifier: issue.identifier,
    issue_title: issue.title,
    sprint_name: sprint.name,
    created_at: tx.now
  })
})

/** Brings an issue's intents and attestations in line with its new status. */
export const followStatus = (tx: Tx, before: IssueRow, after: IssueRow): Work<void> =>
  Effect.flatMap(hasRituals(tx, before.project_id), (hasAny) =>
    hasAny ? Effect.flatMap(loadGate, (gate) => gate.followStatus(tx, before, after)) : Effect.void
  )
