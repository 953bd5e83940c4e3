import * as Effect from "effect/Effect"
import type { PendingRitual } from "../../schemas/chaotic/attestations.js"
import { isClosed } from "../../schemas/chaotic/enums.js"
import * as Refusals from "../../schemas/chaotic/gateErrors.js"
import { pickRitual } from "../../schemas/chaotic/gateNames.js"
import { asReference } from "../access.js"
import { latestCursor } from "../events/wakeups.js"
import type { IssueRow } from "../issues/lookup.js"
import type { Move } from "../issues/transitions.js"
import { loadProject } from "../projects/projects.js"
import type { SprintRow } from "../sprints/sprints.js"
import { RefusedOnRecord } from "../store/Store.js"
import type { Tx } from "../Tx.js"
import { attest, complete } from "./attest.js"
import { cancelIntent, clearIntent, holdIntent, intentsOf } from "./intents.js"
import { issueOccasion, sprintOccasion, traitsOf } from "./occasion.js"
import { ritualsOf } from "./rituals.js"
import { asPending, meetsConditions, pendingOf, standingOf } from "./standing.js"

// What rituals add to a change of an issue. It is loaded only for a project that has some.

export { recheckLastStep, settleIntents } from "./firing.js"

/** Attests what an edit names in `attest`, or everything that can be with `attest_all`. */
export const attestAlong = Effect.fnUntraced(function* (tx: Tx, before: IssueRow, move: Move) {
  const occasion = yield* issueOccasion(tx, before, move)
  const rituals = yield* ritualsOf(tx, before.project_id)
  for (const [name, note] of Object.entries(move.edit.attest ?? {})) {
    const ritual = yield* asReference(pickRitual(rituals, name))
    yield* (ritual.approval_mode === "gate" ? complete : attest)(tx, occasion, ritual, note)
  }
  if (move.edit.attest_all === undefined) return
  for (const ritual of (yield* standingOf(tx, occasion)).applying) {
    if (ritual.approval_mode !== "gate" && !ritual.run) yield* attest(tx, occasion, ritual, move.edit.attest_all)
  }
})

/** A person at a terminal owes only the checks, unless the project holds people to its rituals too. */
export const owedByCaller = Effect.fnUntraced(function* (
  tx: Tx,
  projectId: string,
  pending: ReadonlyArray<PendingRitual>
) {
  const isExempt = tx.caller.isInteractive && !(yield* loadProject(tx, projectId)).human_rituals_required
  return isExempt ? pending.filter(({ run }) => run) : pending
})

export const requireRituals = Effect.fnUntraced(function* (tx: Tx, type: Refusals.IntentType, move: Move) {
  const { before, after, edit } = move
  const trigger = Refusals.triggerOf[type]
  if (before === undefined) {
    // Groups pick by the issue's id, so creating again and again would find one that they let through.
    const traits = [traitsOf(after, move.labels.added)]
    const matching = (yield* ritualsOf(tx, after.project_id)).filter(
      (ritual) => ritual.trigger === trigger && meetsConditions(ritual, traits)
    )
    const owed = yield* owedByCaller(
      tx,
      after.project_id,
      matching.map((ritual) => asPending(ritual))
    )
    return owed.length > 0 ? yield* Refusals.ritualsPendingOnCreate(type, owed) : undefined
  }

  const { applying, pending_rituals } = yield* standingOf(tx, yield* issueOccasion(tx, before, move))
  const reopens = type === "claim" && isClosed(before.status)
  const pending = reopens ? applying.map((ritual) => asPending(ritual)) : pending_rituals
  const owed = yield* owedByCaller(
    tx,
    after.project_id,
    pending.filter((ritual) => ritual.trigger === trigger)
  )
  if (owed.length === 0) return
  if (reopens) return yield* Refusals.ritualsPendingOnReopen(before.identifier, owed)

  const asked = {
    assignee_id: edit.assignee === undefined ? null : after.assignee_id,
    lease_seconds: edit.lease_seconds ?? null,
    estimate: edit.estimate ?? null
  }
  yield* holdIntent(tx, before, type, asked, owed)
  const refusal = Refusals.ritualsPending(type, before.identifier, owed, String(yield* latestCursor(tx)))
  return yield* new RefusedOnRecord({ refusal })
})

export const refuseForLimbo = Effect.fnUntraced(function* (tx: Tx, sprint: SprintRow) {
  return yield* Refusals.inLimbo(sprint, yield* pendingOf(tx, sprintOccasion(sprint)), String(yield* latestCursor(tx)))
})

/**
 * A new status fulfils the intent that wanted it and cancels the others, though a close may wait through progress and
 * review. Reopening voids all that was attested, approved or run.
 */
export const followStatus = Effect.fnUntraced(function* (tx: Tx, before: IssueRow, after: IssueRow) {
  for (const intent of yield* intentsOf(tx, before.id)) {
    const goesOn = intent.intent_type === "close" && (after.status === "in_progress" || after.status === "in_review")
    if (Refusals.statusOf[intent.intent_type] === after.status) yield* clearIntent(tx, after, intent)
    else if (!goesOn) yield* cancelIntent(tx, after, intent)
  }
  if (!isClosed(before.status) || after.status === "done") return
  for (const table of ["attestations", "ritual_runs"]) {
    yield* tx.sql`update ${tx.sql(table)} set voided_at = ${tx.now} where issue_id = ${before.id} and voided_at is null`
  }
})
