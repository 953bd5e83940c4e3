import * as Effect from "effect/Effect"
import { paged } from "../../schemas/chaotic/fields.js"
import { resolveProject } from "../projects/projects.js"
import type { Handlers } from "../Tx.js"
import { requireUnchanged } from "../unchanged.js"
import { addRitual, changeRitual } from "./define.js"
import { resolveRitual, ritualsOf } from "./rituals.js"

export const handlers: Handlers<"rituals"> = {
  list: Effect.fnUntraced(function* (tx, input) {
    return paged(yield* ritualsOf(tx, (yield* resolveProject(tx, input.project)).id, input), input)
  }),

  get: (tx, input) => Effect.map(resolveRitual(tx, input), ({ ritual }) => ritual),

  create: (tx, { project, ...ritual }) =>
    Effect.flatMap(resolveProject(tx, project), (place) => addRitual(tx, place, ritual)),

  update: Effect.fnUntraced(function* (tx, { project, ritual, expected, ...changes }) {
    const found = yield* resolveRitual(tx, { project, ritual, include_inactive: true })
    yield* requireUnchanged(found.ritual.name, found.ritual, expected)
    return yield* changeRitual(tx, found.project, found.ritual, changes)
  }),

  delete: (tx, input) =>
    Effect.flatMap(resolveRitual(tx, input), ({ project, ritual }) =>
      changeRitual(tx, project, ritual, { is_active: false })
    )
}
