import * as Effect from "effect/Effect"
import { paged } from "../../schemas/chaotic/fields.js"
import type { Member } from "../../schemas/chaotic/teams.js"
import { requireAccount, requireAdmin, requireOwner, requirePerson } from "../access.js"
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
    return team
  }),

  members: Effect.fnUntraced(function* (tx, input) {
    const query = tx.sql`
      select m.id, m.user_id, m.team_id, m.role, m.joined_at, u.name as user_name, u.email as user_email
      from members m join users u on u.id = m.user_id
      where m.team_id = ${yield* resolveTeamId(tx, input.team)} order by m.joined_at, m.id`
    return yield* page<Member>(tx, query, input)
  })
}
