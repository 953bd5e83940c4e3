import type { Fragment } from "@effect/sql/Statement"
import * as Effect from "effect/Effect"
import type { Attestation, CompletedRitual, PendingRitual } from "../../schemas/chaotic/attestations.js"
import { conditionsHold } from "../../schemas/chaotic/conditions.js"
import type { Ritual } from "../../schemas/chaotic/rituals.js"
import type { Db } from "../Tx.js"
import { countsFor, type Occasion } from "./occasion.js"
import { groupsOf, ritualsOf } from "./rituals.js"
import { picksOf } from "./selection.js"

export const attestationsWhere = ({ sql }: Db, condition: Fragment) =>
  sql<Attestation>`
    select a.id, a.ritual_id, a.sprint_id, a.issue_id, a.attested_by,
      (select name from users where id = a.attested_by) as attested_by_name, a.attested_at, a.note, a.approved_by,
      (select name from users where id = a.approved_by) as approved_by_name, a.approved_at
    from attestations a where ${condition}`

export const meetsConditions = ({ conditions }: Ritual, traits: Occasion["traits"]) =>
  traits?.some((state) => conditionsHold(conditions, state)) ?? true

const described = ({ id, name, prompt, trigger, approval_mode, run, container, runs }: Ritual) => ({
  id,
  name,
  prompt,
  trigger,
  approval_mode,
  run,
  container,
  runs
})

export const asPending = (ritual: Ritual, attestation: Attestation | null = null): PendingRitual => ({
  ...described(ritual),
  note_required: ritual.note_required,
  conditions: ritual.conditions,
  attestation
})

const asCompleted = (ritual: Ritual, attestation: Attestation): CompletedRitual => ({
  ...described(ritual),
  project_id: ritual.project_id,
  conditions: null,
  created_at: ritual.created_at,
  updated_at: ritual.updated_at,
  attestation
})

/**
 * The one rule for which rituals an issue or a sprint owes. A ritual that a waiting claim or close was refused for
 * stays owed, so that lowering the estimate or dropping a label afterwards is no way round it.
 */
export const standingOf = Effect.fnUntraced(function* (db: Db, occasion: Occasion) {
  const all = yield* ritualsOf(db, occasion.project_id, { include_inactive: true })
  const groups = all.some(({ group_id }) => group_id) ? yield* groupsOf(db, occasion.project_id) : []
  const attested = yield* attestationsWhere(db, countsFor(db, occasion))
  const blockers = yield* db.sql<{ ritual_id: string }>`
    select b.ritual_id from intents n join intent_blockers b on b.intent_id = n.id where n.issue_id = ${occasion.id}`

  const attestationOf = ({ id }: Ritual) => attested.find(({ ritual_id }) => ritual_id === id)
  const isBlocker = ({ id }: Ritual) => blockers.some(({ ritual_id }) => ritual_id === id)
  const isBegun = (ritual: Ritual) => isBlocker(ritual) || attestationOf(ritual) !== undefined
  const isSatisfied = (ritual: Ritual) => {
    const attestation = attestationOf(ritual)
    return attestation !== undefined && (ritual.approval_mode === "auto" || attestation.approved_at !== null)
  }

  const due = all.filter(({ is_active, trigger }) => is_active && occasion.triggers.some((one) => one === trigger))
  const applying = occasion.triggers.flatMap((trigger) => {
    const rituals = due.filter((ritual) => ritual.trigger === trigger)
    const matching = rituals.filter((ritual) => meetsConditions(ritual, occasion.traits))
    const membersOf = (groupId: string | null) => matching.filter(({ group_id }) => group_id === groupId)
    const picks = groups.flatMap((group) =>
      picksOf(group, membersOf(group.id), { subjectId: occasion.id, all, isBegun })
    )
    return [...new Set([...membersOf(null), ...picks, ...rituals.filter(isBlocker)])]
  })
  const owed = applying.filter((ritual) => !isSatisfied(ritual))

  return {
    applying,
    attestationOf,
    pending_rituals: owed.map((ritual) => asPending(ritual, attestationOf(ritual))),
    completed_rituals: due.flatMap((ritual) => {
      const attestation = attestationOf(ritual)
      return attestation && isSatisfied(ritual) ? [asCompleted(ritual, attestation)] : []
    })
  }
})

export const pendingOf = (db: Db, occasion: Occasion, trigger?: string) =>
  Effect.map(standingOf(db, occasion), ({ pending_rituals }) =>
    pending_rituals.filter((ritual) => ritual.trigger === (trigger ?? ritual.trigger))
  )
