import * as Effect from "effect/Effect"
import { noTeam, Refused } from "../../schemas/chaotic/errors.js"
import { pickTeam } from "../../schemas/chaotic/names.js"
import type { Team } from "../../schemas/chaotic/teams.js"
import { uuid } from "../../schemas/uuid.js"
import { requireTeam } from "../access.js"
import { among, insert, theOnly } from "../rows.js"
import type { Db, InputTo, Tx } from "../Tx.js"

export const teamsOf = (tx: Tx) =>
  tx.sql<Team>`select * from teams where ${among(tx, "id", tx.caller.roles.keys())} order by created_at, key`

export const loadTeam = ({ sql }: Db, id: string) => theOnly(sql<Team>`select * from teams where id = ${id}`)

/** The id of the named team; else of the session's; else of the only one within reach. */
export const resolveTeamId = Effect.fnUntraced(function* (tx: Tx, named?: string) {
  const { roles } = tx.caller
  const ref = named ?? tx.session.team ?? (roles.size === 1 ? [...roles.keys()][0] : undefined)
  if (ref === undefined) return yield* noTeam()
  if (roles.has(ref)) return ref
  if ((yield* tx.sql`select 1 from teams where id = ${ref}`).length > 0) yield* requireTeam(tx, ref)
  return (yield* pickTeam(yield* teamsOf(tx), ref)).id
})

export const addTeam = Effect.fnUntraced(function* (db: Db, ownerId: string, team: InputTo<"teams", "create">) {
  if ((yield* db.sql`select 1 from teams where key = ${team.key}`).length > 0) {
    const message = `A team with the key ${team.key} already exists.`
    return yield* new Refused({ code: "already_exists", message, hint: "Choose another key." })
  }
  const id = uuid()
  yield* insert(db, "teams", { id, ...team, created_at: db.now, updated_at: db.now })
  yield* insert(db, "members", { id: uuid(), user_id: ownerId, team_id: id, role: "owner", joined_at: db.now })
  return yield* loadTeam(db, id)
})
