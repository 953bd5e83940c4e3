import * as Effect from "effect/Effect"
import type { Attestation, Outcome, PendingRitual } from "../../../schemas/chaotic/attestations.js"
import type { OutputOf } from "../../../schemas/chaotic/contract.js"
import type { Conflict } from "../../../schemas/chaotic/errors.js"
import * as Refusals from "../../../schemas/chaotic/gateErrors.js"
import { pickRitual } from "../../../schemas/chaotic/gateNames.js"
import type { Issue } from "../../../schemas/chaotic/issues.js"
import type { Ritual } from "../../../schemas/chaotic/rituals.js"
import type { Sprint } from "../../../schemas/chaotic/sprints.js"
import { type Adapters, type Api, path } from "./api.js"
import * as lookups from "./lookups.js"
import { ritual as findRitual } from "./rituals.js"

const ofIssue = (api: Api, id: string) => api.get<OutputOf<"attestations.ofIssue">>(path`/rituals/issue/${id}/pending`)

const ofSprint = (api: Api, project_id: string) =>
  api.get<OutputOf<"attestations.ofSprint">>("/rituals/limbo", { project_id })

const pendingFor = (api: Api, issueId: string, trigger: string) =>
  Effect.map(ofIssue(api, issueId), ({ pending_rituals }) => pending_rituals.filter((one) => one.trigger === trigger))

const names = (pending: ReadonlyArray<PendingRitual>) => pending.map(({ name }) => name)

const issueOutcome = Effect.fnUntraced(function* (api: Api, id: string, { name, trigger }: Ritual) {
  const { identifier, status } = yield* lookups.issue(api, id)
  const pending = yield* pendingFor(api, id, trigger)
  const wait = names(pending).includes(name) ? Refusals.waitForReview(name, identifier) : undefined
  const hint = Refusals.nextSteps(pending, identifier, wait) || undefined
  return { subject: identifier, status, pending: names(pending), hint } satisfies Outcome
})

const sprintOutcome = Effect.fnUntraced(function* (api: Api, id: string | null) {
  const { name, status, project_id } = yield* api.get<Sprint>(path`/sprints/${id ?? ""}`)
  const { pending_rituals: pending } = yield* ofSprint(api, project_id)
  const hint = Refusals.nextSteps(pending, undefined, undefined) || undefined
  return { subject: name, status, pending: names(pending), hint } satisfies Outcome
})

const act = (action: "attest" | "complete" | "approve") =>
  Effect.fnUntraced(function* (
    api: Api,
    input: {
      readonly ritual: string
      readonly project?: string
      readonly issue?: string
      readonly note?: string | null
    }
  ) {
    const issue = input.issue === undefined ? undefined : yield* lookups.issue(api, input.issue)
    const ritual = yield* findRitual(api, { ritual: input.ritual, project: issue?.project_id ?? input.project })
    yield* Refusals.wrongTrigger(ritual, issue !== undefined) ?? Effect.void
    const asPending = { ...ritual, attestation: null }
    if (action === "attest" && ritual.approval_mode === "gate")
      yield* Refusals.attestingGate(asPending, issue?.identifier)
    if (action !== "approve" && ritual.note_required && !input.note?.trim()) {
      yield* Refusals.noteRequired(asPending, issue?.identifier)
    }
    const body = action === "approve" ? undefined : { note: input.note }
    const attestation = yield* issue
      ? api.post<Attestation>(path`/rituals/${ritual.id}/${action}-issue/${issue.id}`, body)
      : api.post<Attestation>(path`/rituals/${ritual.id}/${action}`, body, { project_id: ritual.project_id })
    const outcome: Outcome = issue
      ? yield* issueOutcome(api, issue.id, ritual)
      : yield* sprintOutcome(api, attestation.sprint_id)
    return { ...attestation, outcome }
  })

export const attestations: Adapters<"attestations"> = {
  attest: act("attest"),
  complete: act("complete"),
  approve: act("approve"),
  ofIssue: (api, { issue }) => Effect.flatMap(lookups.issue(api, issue), ({ id }) => ofIssue(api, id)),
  ofSprint: (api, { project }) => Effect.flatMap(lookups.projectId(api, project), (id) => ofSprint(api, id)),
  forceClearSprint: (api, { project }) =>
    Effect.flatMap(lookups.projectId(api, project), (project_id) =>
      api.post("/rituals/force-clear-limbo", undefined, { project_id })
    ),
  forceClearIssue: (api, { issue }) =>
    Effect.flatMap(lookups.issue(api, issue), ({ id }) =>
      api.post("/rituals/force-clear-ticket-limbo", undefined, { issue_id: id })
    ),
  history: (api, input) =>
    Effect.flatMap(lookups.projectId(api, input.project), (project_id) =>
      api.page("/rituals/history", input, { project_id })
    ),
  waiting: (api, { project }) =>
    Effect.flatMap(lookups.projectId(api, project), (project_id) =>
      api.page("/rituals/pending-approvals", {}, { project_id })
    )
}

/** The `attest` and `attest_all` of an edit. Every name and note is checked before the first is sent. */
export const attestAlong = Effect.fnUntraced(function* (
  api: Api,
  issue: Issue,
  notes: Readonly<Record<string, string>> = {},
  noteForAll?: string
) {
  const { pending_rituals, completed_rituals } = yield* ofIssue(api, issue.id)
  const noteOf = new Map<string, string>()
  for (const [name, note] of Object.entries(notes)) {
    const picked = pickRitual([...pending_rituals, ...completed_rituals], name)
    noteOf.set((yield* Effect.mapError(picked, () => Refusals.notPending(name, issue.identifier))).id, note)
  }
  const due = pending_rituals.flatMap((ritual) => {
    const note = noteOf.get(ritual.id) ?? (ritual.approval_mode === "gate" ? undefined : noteForAll)
    return note === undefined || ritual.attestation ? [] : [{ ritual, note }]
  })
  const unnoted = due.find(({ ritual, note }) => ritual.note_required && note.trim() === "")
  if (unnoted) return yield* Refusals.noteRequired(unnoted.ritual, issue.identifier)
  for (const { ritual, note } of due) {
    const action = ritual.approval_mode === "gate" ? "complete" : "attest"
    yield* api.post(path`/rituals/${ritual.id}/${action}-issue/${issue.id}`, { note })
  }
})

/** The original's refusal to start or close an issue, in the words and with the next steps that the engine gives. */
export const explain = Effect.fnUntraced(function* (api: Api, conflict: Conflict, projectId: string, issue?: Issue) {
  const { code, details = {} } = conflict
  if (code === "sprint_in_arrears") return Refusals.inArrears(Number(details.budget), Number(details.points_spent))
  if (code === "sprint_in_limbo") {
    return Refusals.inLimbo({ id: String(details.sprint_id) }, (yield* ofSprint(api, projectId)).pending_rituals)
  }
  if (code === "intent_in_flight" && issue) {
    const initiator = { id: String(details.initiator_user_id), name: "Someone else" }
    return Refusals.intentInFlight(details.intent_type === "CLAIM" ? "claim" : "close", issue, initiator)
  }
  if (!code.endsWith("_rituals_pending")) return conflict
  const type = code === "claim_rituals_pending" ? "claim" : "close"
  return issue
    ? Refusals.ritualsPending(type, issue.identifier, yield* pendingFor(api, issue.id, Refusals.triggerOf[type]))
    : Refusals.ritualsPendingOnCreate(type, details.pending_rituals as ReadonlyArray<Refusals.Named>)
})
