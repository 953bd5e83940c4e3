import * as Effect from "effect/Effect"
import { Refused } from "../../schemas/chaotic/errors.js"
import { paged } from "../../schemas/chaotic/fields.js"
import type { Label } from "../../schemas/chaotic/labels.js"
import { pickLabel } from "../../schemas/chaotic/names.js"
import { uuid } from "../../schemas/uuid.js"
import { requireAdmin, requireTeam } from "../access.js"
import { insert, update } from "../rows.js"
import type { Handlers, Tx } from "../Tx.js"
import { resolveTeamId } from "../teams/teams.js"
import { labelsOf } from "./labels.js"

const resolveLabel = Effect.fnUntraced(function* (tx: Tx, ref: string) {
  const [withId] = yield* tx.sql<Label>`select * from labels where id = ${ref}`
  if (withId) return yield* Effect.as(requireTeam(tx, withId.team_id), withId)
  return yield* pickLabel(yield* labelsOf(tx, yield* resolveTeamId(tx)), ref)
})

const labelNamed = ({ sql }: Tx, teamId: string, name: string) =>
  Effect.map(sql<Label>`select * from labels where team_id = ${teamId} and name = ${name}`, ([label]) => label)

export const handlers: Handlers<"labels"> = {
  list: Effect.fnUntraced(function* (tx, input) {
    return paged(yield* labelsOf(tx, yield* resolveTeamId(tx, input.team)), input)
  }),

  get: (tx, { label }) => resolveLabel(tx, label),

  create: Effect.fnUntraced(function* (tx, { team, ...label }) {
    const team_id = yield* resolveTeamId(tx, team)
    const existing = yield* labelNamed(tx, team_id, label.name)
    if (existing) return existing
    const id = uuid()
    yield* insert(tx, "labels", { id, team_id, ...label, created_at: tx.now })
    return yield* resolveLabel(tx, id)
  }),

  update: Effect.fnUntraced(function* (tx, { label: ref, ...changes }) {
    const { id, team_id } = yield* resolveLabel(tx, ref)
    const namesake = changes.name === undefined ? undefined : yield* labelNamed(tx, team_id, changes.name)
    if (namesake && namesake.id !== id) {
      const message = `A label named "${namesake.name}" already exists.`
      return yield* new Refused({ code: "already_exists", message, hint: "Choose another name." })
    }
    yield* update(tx, "labels", id, changes)
    return yield* resolveLabel(tx, id)
  }),

  delete: Effect.fnUntraced(function* (tx, input) {
    const label = yield* resolveLabel(tx, input.label)
    yield* requireAdmin(tx, label.team_id, "delete a label")
    yield* tx.sql`delete from labels where id = ${label.id}`
    return label
  })
}
