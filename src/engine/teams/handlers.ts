import * as Effect from "effect/Effect"
import { paged } from "../../schemas/chaotic/fields.js"
import type { Member } from "../../schemas/chaotic/teams.js"
import { noteAccessChange, requireAccount, requireAdmin, requireOwner, requirePerson } from "../access.js"
import { recordTeamDeletion } from "../events/deletions.js"
import { membersOf } from "../members/members.js"
import { page, update } from "../rows.js"
import type { Handlers } from "../Tx.js"
import { addTeam, loadTeam, resolveTeamId, teamsOf } from "./teams.js"

export const handlers: Handlers<"teams"> = {
  list: (tx) => Effect.map(teamsOf(tx), (teams) => paged(teams, {})),

  get: (tx, { team }) => Effect.flatMap(resolveTeamId(tx, team), (id) => loadTeam(tx, id)),

  create: (tx, team) => Effect.flatMap(requireAccount(tx, "make a team"), (ownerId) => addTeam(tx, ownerId, team)),

  update: Effect.fnUntraced(function* (tx, { team, ...changes }) {
    const id = yield* resolveTeamId(tx, team)
    yield* requireAdmin(tx, id, "change it")
    yield* update(tx, "teams", id, { ...changes, updated_at: tx.now })
    return yield* loadTeam(tx, id)
  }),

  delete: Effect.fnUntraced(function* (tx, input) {
    const team = yield* loadTeam(tx, yield* resolveTeamId(tx, input.team))
    yield* requireOwner(tx, team.id, "delete it")
    yield* requirePerson(tx, "delete a team")
    yield* tx.sql`delete from teams where id = ${team.id}`
    yield* recordTeamDeletion(tx, team.id)
    yield* noteAccessChange(tx)
    return team
  }),

  members: (tx, input) =>
    Effect.flatMap(resolveTeamId(tx, input.team), (id) => page<Member>(tx, membersOf(tx, id), input))
}
