import * as Effect from "effect/Effect"
import type { Outcome } from "../../schemas/chaotic/attestations.js"
import { Refused } from "../../schemas/chaotic/errors.js"
import * as Refusals from "../../schemas/chaotic/gateErrors.js"
import type { Ritual } from "../../schemas/chaotic/rituals.js"
import { addComment } from "../comments/comments.js"
import { latestCursor } from "../events/wakeups.js"
import { type IssueRow, loadIssue, resolveIssue } from "../issues/lookup.js"
import { resolveProject } from "../projects/projects.js"
import { rotate, settleLimbo } from "../sprints/rotation.js"
import { activeSprint, loadSprint } from "../sprints/sprints.js"
import type { Handlers, InputTo, Tx, Work } from "../Tx.js"
import { approve, attest, complete, reject, requireGatekeeper } from "./attest.js"
import { recheckLastStep, settleIntents } from "./firing.js"
import { cancelIntent, intentsOf } from "./intents.js"
import { issueOccasion, type Occasion, sprintOccasion } from "./occasion.js"
import { listHistory, listWaiting } from "./reports.js"
import { resolveRitual } from "./rituals.js"
import { pageOfRuns, recordRun } from "./runs.js"
import { pendingOf, standingOf } from "./standing.js"

type Target = InputTo<"attestations", "approve">

const sprintInLimbo = (tx: Tx, projectId: string) =>
  Effect.flatMap(activeSprint(tx, projectId), (sprint) =>
    sprint?.limbo ? Effect.succeed(sprint) : Refusals.notInLimbo()
  )

/** An issue's ritual is looked for in the issue's own project. */
const resolveTarget = Effect.fnUntraced(function* (tx: Tx, target: Target) {
  const issue = target.issue === undefined ? undefined : yield* resolveIssue(tx, target.issue)
  const { ritual } = yield* resolveRitual(tx, { ritual: target.ritual, project: issue?.project_id ?? target.project })
  const expected = issue?.project_id ?? (target.project && (yield* resolveProject(tx, target.project)).id)
  if (expected && expected !== ritual.project_id) {
    const message = `${ritual.name} is a ritual of another project.`
    return yield* new Refused({ code: "wrong_project", message, hint: "See: chaotic ritual list" })
  }
  return { issue, ritual }
})

const settleSprint = Effect.fnUntraced(function* (tx: Tx, occasion: Occasion) {
  const isInLimbo = (yield* settleLimbo(tx, occasion.project_id)) !== undefined
  const { name, status, identifier } = yield* loadSprint(tx, occasion.id)
  const pending = isInLimbo ? yield* pendingOf(tx, occasion) : []
  const wait = Refusals.waitForSprint(identifier, String(yield* latestCursor(tx)))
  const hint = Refusals.nextSteps(pending, undefined, wait) || undefined
  return { subject: name, status, pending: pending.map(({ name }) => name), hint } satisfies Outcome
})

const settleIssue = Effect.fnUntraced(function* (tx: Tx, { id, identifier }: IssueRow, ritual: Ritual) {
  const refusal = yield* settleIntents(tx, id)
  const issue = yield* loadIssue(tx, id)
  const pending = yield* pendingOf(tx, yield* issueOccasion(tx, issue), ritual.trigger)
  const cursor = String(yield* latestCursor(tx))
  const intents = yield* intentsOf(tx, id)
  const wait = intents.some(({ intent_type }) => Refusals.triggerOf[intent_type] === ritual.trigger)
    ? Refusals.waitForIntent(identifier, cursor)
    : pending.some((one) => one.id === ritual.id && one.attestation)
      ? Refusals.waitForReview(ritual.name, identifier, cursor)
      : undefined
  return {
    subject: identifier,
    status: issue.status,
    pending: pending.map(({ name }) => name),
    refusal: refusal?.message,
    hint: refusal?.hint ?? (Refusals.nextSteps(pending, identifier, wait) || undefined)
  } satisfies Outcome
})

/** Does something to a ritual of an issue or of the sprint in limbo, then whatever was waiting for that. */
const act = Effect.fnUntraced(function* <A extends object>(
  tx: Tx,
  target: Target & { readonly recheck?: boolean },
  action: (occasion: Occasion, ritual: Ritual) => Work<A>
) {
  const { issue, ritual } = yield* resolveTarget(tx, target)
  yield* Refusals.wrongTrigger(ritual, issue !== undefined) ?? Effect.void
  const occasion = issue ? yield* issueOccasion(tx, issue) : sprintOccasion(yield* sprintInLimbo(tx, ritual.project_id))
  const result = yield* action(occasion, ritual)
  if (issue && target.recheck) yield* recheckLastStep(tx, issue, ritual.id)
  const outcome: Outcome = issue ? yield* settleIssue(tx, issue, ritual) : yield* settleSprint(tx, occasion)
  return { ...result, outcome }
})

const listsOf = (tx: Tx, occasion: Occasion) =>
  Effect.map(standingOf(tx, occasion), ({ pending_rituals, completed_rituals }) => ({
    pending_rituals,
    completed_rituals
  }))

export const handlers: Handlers<"attestations"> = {
  history: listHistory,
  waiting: listWaiting,

  ofIssue: Effect.fnUntraced(function* (tx, input) {
    const issue = yield* resolveIssue(tx, input.issue)
    return { issue_id: issue.id, ...(yield* listsOf(tx, yield* issueOccasion(tx, issue))) }
  }),

  ofSprint: Effect.fnUntraced(function* (tx, input) {
    const sprint = yield* settleLimbo(tx, (yield* resolveProject(tx, input.project)).id)
    return sprint
      ? { in_limbo: true, sprint_id: sprint.id, ...(yield* listsOf(tx, sprintOccasion(sprint))) }
      : { in_limbo: false, sprint_id: null, pending_rituals: [], completed_rituals: [] }
  }),

  attest: (tx, input) => act(tx, input, (occasion, ritual) => attest(tx, occasion, ritual, input.note)),
  complete: (tx, input) => act(tx, input, (occasion, ritual) => complete(tx, occasion, ritual, input.note)),
  approve: (tx, input) => act(tx, input, (occasion, ritual) => approve(tx, occasion, ritual)),
  recordRun: (tx, input) => act(tx, input, (occasion, ritual) => recordRun(tx, occasion, ritual, input)),

  reject: (tx, input) =>
    act(
      tx,
      input,
      Effect.fnUntraced(function* (occasion, ritual) {
        yield* reject(tx, occasion, ritual, input.note)
        const { issue } = occasion
        if (issue) {
          for (const intent of yield* intentsOf(tx, issue.id)) {
            if (Refusals.triggerOf[intent.intent_type] === ritual.trigger) yield* cancelIntent(tx, issue, intent)
          }
          // Whoever takes the issue up next reads its comments, and may not have been waiting.
          yield* addComment(tx, issue, `Rejected ${ritual.name}: ${input.note}`)
        }
        return { rejected: true, ritual_id: ritual.id }
      })
    ),

  runs: Effect.fnUntraced(function* (tx, input) {
    const { issue, ritual } = yield* resolveTarget(tx, input)
    const ofRitual = tx.sql`x.ritual_id = ${ritual.id}`
    return yield* pageOfRuns(tx, issue ? tx.sql`x.issue_id = ${issue.id} and ${ofRitual}` : ofRitual, input)
  }),

  forceClearSprint: Effect.fnUntraced(function* (tx, input) {
    const { id } = yield* resolveProject(tx, input.project)
    yield* requireGatekeeper(tx, id, "force limbo to end")
    const sprint = yield* sprintInLimbo(tx, id)
    const next = yield* rotate(tx, sprint)
    return { message: `Limbo is cleared: ${sprint.name} is complete.`, next_sprint_name: next.name }
  }),

  forceClearIssue: Effect.fnUntraced(function* (tx, input) {
    const issue = yield* resolveIssue(tx, input.issue)
    yield* requireGatekeeper(tx, issue.project_id, "cancel a waiting claim or close")
    const intents = yield* intentsOf(tx, issue.id)
    if (intents.length === 0) {
      const message = `${issue.identifier} is not in limbo: no claim or close is waiting on it.`
      return yield* new Refused({
        code: "not_in_limbo",
        message,
        hint: `See: chaotic issue rituals ${issue.identifier}`
      })
    }
    for (const intent of intents) yield* cancelIntent(tx, issue, intent)
    const what = intents.map(({ intent_type }) => intent_type).join(" and ")
    return { message: `Canceled the waiting ${what} of ${issue.identifier}.`, cleared_count: intents.length }
  })
}
