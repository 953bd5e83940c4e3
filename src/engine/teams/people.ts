import * as Effect from "effect/Effect"
import { pickAssignee } from "../../schemas/chaotic/names.js"
import { among } from "../rows.js"
import type { Db, Tx } from "../Tx.js"

export interface Person {
  readonly id: string
  readonly name: string
  readonly email: string
}

/** The members of the teams, and the agents that work in them. */
export const peopleOf = (db: Db, teamIds: Iterable<string>) => {
  const inTeams = among(db, "m.team_id", [...teamIds])
  return db.sql<Person>`
    select u.id, u.name, u.email from members m join users u on u.id = m.user_id where ${inTeams}
    union
    select u.id, u.name, u.email from members m join users u on u.parent_user_id = m.user_id
    where ${inTeams} and u.is_active = 1 and coalesce(u.agent_team_id, m.team_id) = m.team_id`
}

/** The id of `me`, or of the member or agent with that name, address or id. Without a team, any of the caller's. */
export const resolveUserId = Effect.fnUntraced(function* (tx: Tx, teamId: string | undefined, ref: string) {
  if (ref === tx.caller.id || ref.toLowerCase() === "me") return tx.caller.id
  const people = yield* peopleOf(tx, teamId ? [teamId] : tx.caller.roles.keys())
  return (yield* pickAssignee(people, ref)).id
})
