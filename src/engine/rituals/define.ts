import * as Effect from "effect/Effect"
import { Refused } from "../../schemas/chaotic/errors.js"
import { pickRitualGroup } from "../../schemas/chaotic/gateNames.js"
import type { Project } from "../../schemas/chaotic/projects.js"
import type { Ritual } from "../../schemas/chaotic/rituals.js"
import { uuid } from "../../schemas/uuid.js"
import { asReference, requireAdmin, requirePerson } from "../access.js"
import { insert, update } from "../rows.js"
import type { InputTo, Tx } from "../Tx.js"
import { followRitual } from "./reconcile.js"
import { groupsOf, loadRitual, ritualsOf } from "./rituals.js"

type Place = Pick<Project, "id" | "team_id">
export type NewRitual = Omit<InputTo<"rituals", "create">, "project"> & { readonly is_active?: boolean }
export type RitualChanges = Omit<InputTo<"rituals", "update">, "project" | "ritual" | "expected">

const badRitual = (message: string, hint: string) => new Refused({ code: "bad_ritual", message, hint })

/** The columns for the changes. The command's image and runs go when it does. */
const columnsFor = Effect.fnUntraced(function* (tx: Tx, project: Place, { group, conditions, ...rest }: RitualChanges) {
  const joined = group
    ? yield* asReference(Effect.flatMap(groupsOf(tx, project.id), (all) => pickRitualGroup(all, group)))
    : null
  return {
    ...rest,
    ...(rest.run === null && { container: rest.container ?? null, runs: rest.runs ?? 0 }),
    conditions: conditions && JSON.stringify(conditions),
    group_id: group === undefined ? undefined : (joined?.id ?? null),
    updated_at: tx.now
  }
})

/** Reads a ritual back, and refuses the write if it left one that makes no sense. */
const checked = Effect.fnUntraced(function* (tx: Tx, id: string) {
  const ritual = yield* loadRitual(tx, id)
  const { name, project_id } = ritual
  if (!ritual.is_active) return ritual
  if ((yield* ritualsOf(tx, project_id)).some((other) => other.name === name && other.id !== id)) {
    const message = `A ritual named ${name} already exists.`
    return yield* new Refused({ code: "already_exists", message, hint: `See: chaotic ritual show ${name}` })
  }
  if (!ritual.run && (ritual.container || ritual.runs)) {
    return yield* badRitual("A container or a number of runs needs a command.", "Give one with --run.")
  }
  if (ritual.run && ritual.approval_mode === "gate") {
    return yield* badRitual(
      "A gate is completed by a person, so it cannot have a command.",
      "For a passing run and then a person's approval, use --mode review."
    )
  }
  const group = (yield* groupsOf(tx, project_id)).find(({ id }) => id === ritual.group_id)
  if (group) yield* requireChance(ritual, group)
  return ritual
})

/** A member that its group could never pick would be switched off unseen. */
export const requireChance = (ritual: Ritual, group: { readonly name: string; readonly selection_mode: string }) => {
  const share = group.selection_mode === "percentage" ? "percentage" : "weight"
  return ritual[share]
    ? Effect.void
    : badRitual(
        `${ritual.name} needs a ${share} above 0 to be in the group ${group.name}.`,
        `Give it one with --${share}.`
      )
}

export const addRitual = Effect.fnUntraced(function* (tx: Tx, project: Place, ritual: NewRitual) {
  yield* requireAdmin(tx, project.team_id, "create a ritual")
  // A newcomer takes turns away from the group's other members.
  if (ritual.group) yield* requirePerson(tx, "add a ritual to a group")
  const id = uuid()
  yield* insert(tx, "rituals", {
    ...(yield* columnsFor(tx, project, ritual)),
    id,
    project_id: project.id,
    trigger: ritual.trigger ?? (ritual.run ? "ticket_close" : "every_sprint"),
    created_at: tx.now
  })
  return yield* checked(tx, id)
})

export const changeRitual = Effect.fnUntraced(function* (
  tx: Tx,
  project: Place,
  before: Ritual,
  changes: RitualChanges
) {
  yield* requireAdmin(tx, project.team_id, "change or delete a ritual")
  yield* requirePerson(tx, "change or delete a ritual")
  yield* update(tx, "rituals", before.id, yield* columnsFor(tx, project, changes))
  return yield* Effect.tap(checked(tx, before.id), (after) => followRitual(tx, project, before, after))
})
