import * as Effect from "effect/Effect"
import type { Attestation } from "../../schemas/chaotic/attestations.js"
import { NotFound, Refused } from "../../schemas/chaotic/errors.js"
import { attestingGate, noteRequired, notPending, stepFor } from "../../schemas/chaotic/gateErrors.js"
import type { Ritual } from "../../schemas/chaotic/rituals.js"
import { uuid } from "../../schemas/uuid.js"
import { requireAdmin, requirePerson } from "../access.js"
import { markRitualEntriesRead, notifyAdmins } from "../inbox/notify.js"
import { renewLeases } from "../issues/expiry.js"
import { loadProject } from "../projects/projects.js"
import { insert, theOnly, update } from "../rows.js"
import type { Tx } from "../Tx.js"
import { countsFor, type Occasion } from "./occasion.js"
import { asPending, attestationsWhere, standingOf } from "./standing.js"

// Each action here records what was done to one ritual. What that sets off is left to the caller.

/** For approving, completing, rejecting and force-clearing. */
export const requireGatekeeper = Effect.fnUntraced(function* (tx: Tx, projectId: string, action: string) {
  yield* requirePerson(tx, action)
  yield* requireAdmin(tx, (yield* loadProject(tx, projectId)).team_id, action)
})

/** Succeeds with the attestation that the occasion has for the ritual, if the ritual is one of its own. */
export const attestationSoFar = Effect.fnUntraced(function* (tx: Tx, occasion: Occasion, ritual: Ritual) {
  const { applying, attestationOf } = yield* standingOf(tx, occasion)
  const attestation = attestationOf(ritual)
  if (attestation || applying.some(({ id }) => id === ritual.id)) return attestation
  return yield* notPending(ritual.name, occasion.issue?.identifier)
})

const reload = (tx: Tx, id: string) => theOnly(attestationsWhere(tx, tx.sql`a.id = ${id}`))

const approval = (tx: Tx) => ({ approved_by: tx.caller.id, approved_at: tx.now })

export const addAttestation = Effect.fnUntraced(function* (
  tx: Tx,
  occasion: Occasion,
  ritual: Ritual,
  note: string | null
) {
  const id = uuid()
  const needsReview = ritual.approval_mode === "review"
  yield* insert(tx, "attestations", {
    id,
    ritual_id: ritual.id,
    [occasion.column]: occasion.id,
    attested_by: tx.caller.id,
    attested_at: tx.now,
    note,
    ...(needsReview ? {} : approval(tx))
  })
  yield* occasion.record(tx, {
    activity_type: "ritual_attested",
    ritual_id: ritual.id,
    field_name: ritual.name,
    new_value: note
  })
  if (needsReview && occasion.issue) yield* notifyAdmins(tx, "review_requested", occasion.issue, ritual)
  return yield* reload(tx, id)
})

export const voidAttestation = (tx: Tx, attestation: Attestation) =>
  update(tx, "attestations", attestation.id, { voided_at: tx.now })

/** The ritual no longer waits on a person, and the issue's holder has a whole lease in which to carry on. */
export const stopWaiting = (tx: Tx, { issue }: Occasion, ritual: Ritual) =>
  issue
    ? Effect.zipRight(markRitualEntriesRead(tx, ritual.id, issue.id), renewLeases(tx, tx.sql`id = ${issue.id}`))
    : Effect.void

type Note = string | null | undefined

const checkedNote = (occasion: Occasion, ritual: Ritual, note: Note) => {
  if (note?.trim()) return Effect.succeed(note)
  return ritual.note_required ? noteRequired(asPending(ritual), occasion.issue?.identifier) : Effect.succeed(null)
}

const wrongMode = (occasion: Occasion, ritual: Ritual, isNot: string) =>
  new Refused({
    code: "wrong_mode",
    message: `${ritual.name} is not ${isNot}: its mode is ${ritual.approval_mode}.`,
    hint: stepFor(asPending(ritual), occasion.issue?.identifier)
  })

export const attest = Effect.fnUntraced(function* (tx: Tx, occasion: Occasion, ritual: Ritual, note: Note) {
  const issue = occasion.issue?.identifier
  if (ritual.approval_mode === "gate") return yield* attestingGate(asPending(ritual), issue)
  const existing = yield* attestationSoFar(tx, occasion, ritual)
  if (existing) return existing
  if (ritual.run) {
    const message = `${ritual.name} is checked: only a passing run of its command satisfies it.`
    return yield* new Refused({ code: "run_required", message, hint: stepFor(asPending(ritual), issue) })
  }
  return yield* addAttestation(tx, occasion, ritual, yield* checkedNote(occasion, ritual, note))
})

export const complete = Effect.fnUntraced(function* (tx: Tx, occasion: Occasion, ritual: Ritual, note: Note) {
  yield* requireGatekeeper(tx, ritual.project_id, "complete a gate")
  if (ritual.approval_mode !== "gate") return yield* wrongMode(occasion, ritual, "a gate")
  const existing = yield* attestationSoFar(tx, occasion, ritual)
  if (existing?.approved_at) return existing
  // It was attested while the ritual was a review.
  if (existing) yield* voidAttestation(tx, existing)
  yield* stopWaiting(tx, occasion, ritual)
  return yield* addAttestation(tx, occasion, ritual, yield* checkedNote(occasion, ritual, note))
})

const notAttested = (occasion: Occasion, ritual: Ritual) =>
  new NotFound({
    code: "not_attested",
    message: `Nobody has attested ${ritual.name} yet, so there is no attestation to judge.`,
    hint: stepFor(asPending(ritual), occasion.issue?.identifier)
  })

const alreadyApproved = ({ name }: Ritual) =>
  new Refused({ code: "already_approved", message: `${name} is already approved.` })

export const approve = Effect.fnUntraced(function* (tx: Tx, occasion: Occasion, ritual: Ritual) {
  yield* requireGatekeeper(tx, ritual.project_id, "approve a ritual")
  if (ritual.approval_mode !== "review") return yield* wrongMode(occasion, ritual, "a review")
  const existing = yield* attestationSoFar(tx, occasion, ritual)
  if (!existing) return yield* notAttested(occasion, ritual)
  if (existing.approved_at) return yield* alreadyApproved(ritual)
  yield* update(tx, "attestations", existing.id, approval(tx))
  yield* stopWaiting(tx, occasion, ritual)
  yield* occasion.record(tx, { activity_type: "ritual_approved", ritual_id: ritual.id, new_value: ritual.name })
  return yield* reload(tx, existing.id)
})

export const reject = Effect.fnUntraced(function* (tx: Tx, occasion: Occasion, ritual: Ritual, note: string) {
  yield* requireGatekeeper(tx, ritual.project_id, "reject a ritual")
  if (ritual.approval_mode === "auto") return yield* wrongMode(occasion, ritual, "a review or a gate")
  const existing = yield* attestationSoFar(tx, occasion, ritual)
  if (existing?.approved_at) return yield* alreadyApproved(ritual)
  if (existing) yield* voidAttestation(tx, existing)
  else if (ritual.approval_mode === "review") return yield* notAttested(occasion, ritual)
  yield* tx.sql`update ritual_runs set voided_at = ${tx.now} where ritual_id = ${ritual.id} and ${countsFor(tx, occasion)}`
  yield* stopWaiting(tx, occasion, ritual)
  yield* occasion.record(tx, {
    activity_type: "ritual_rejected",
    ritual_id: ritual.id,
    field_name: ritual.name,
    new_value: note
  })
})
