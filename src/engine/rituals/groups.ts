import * as Effect from "effect/Effect"
import { Refused } from "../../schemas/chaotic/errors.js"
import { paged } from "../../schemas/chaotic/fields.js"
import { pickRitualGroup } from "../../schemas/chaotic/gateNames.js"
import { uuid } from "../../schemas/uuid.js"
import { requireAdmin } from "../access.js"
import { resolveProject } from "../projects/projects.js"
import { insert, update } from "../rows.js"
import type { Handlers, Tx } from "../Tx.js"
import { requireGatekeeper } from "./attest.js"
import { requireChance } from "./define.js"
import { reconcile } from "./reconcile.js"
import { groupsOf, projectHolding, ritualsOf } from "./rituals.js"

const resolveGroup = Effect.fnUntraced(function* (
  tx: Tx,
  input: { readonly group: string; readonly project?: string }
) {
  const project = yield* projectHolding(tx, "ritual_groups", input.group, input.project)
  return yield* pickRitualGroup(yield* groupsOf(tx, project.id), input.group)
})

const requireFreeName = Effect.fnUntraced(function* (tx: Tx, projectId: string, name: string) {
  if (!(yield* groupsOf(tx, projectId)).some((group) => group.name === name)) return
  const message = `A ritual group named "${name}" already exists.`
  return yield* new Refused({ code: "already_exists", message, hint: "Choose another name." })
})

export const handlers: Handlers<"ritualGroups"> = {
  list: Effect.fnUntraced(function* (tx, input) {
    return paged(yield* groupsOf(tx, (yield* resolveProject(tx, input.project)).id), input)
  }),

  get: resolveGroup,

  create: Effect.fnUntraced(function* (tx, { project, name, selection_mode = "random_one" }) {
    const { id: project_id, team_id } = yield* resolveProject(tx, project)
    yield* requireAdmin(tx, team_id, "create a ritual group")
    yield* requireFreeName(tx, project_id, name)
    const id = uuid()
    yield* insert(tx, "ritual_groups", { id, project_id, name, selection_mode, created_at: tx.now })
    return yield* resolveGroup(tx, { group: id })
  }),

  update: Effect.fnUntraced(function* (tx, { name, selection_mode, ...target }) {
    const { id, project_id, ...before } = yield* resolveGroup(tx, target)
    yield* requireGatekeeper(tx, project_id, "change a ritual group")
    if (name !== undefined && name !== before.name) yield* requireFreeName(tx, project_id, name)
    yield* update(tx, "ritual_groups", id, { name, selection_mode })
    const group = yield* resolveGroup(tx, { group: id })
    for (const ritual of yield* ritualsOf(tx, project_id))
      if (ritual.group_id === id) yield* requireChance(ritual, group)
    yield* reconcile(tx, project_id, `ritual group '${group.name}' changed`)
    return group
  }),

  delete: Effect.fnUntraced(function* (tx, input) {
    const group = yield* resolveGroup(tx, input)
    yield* requireGatekeeper(tx, group.project_id, "delete a ritual group")
    yield* tx.sql`delete from ritual_groups where id = ${group.id}`
    yield* reconcile(tx, group.project_id, `ritual group '${group.name}' deleted`)
    return group
  })
}
