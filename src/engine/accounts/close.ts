import * as Effect from "effect/Effect"
import { Refused } from "../../schemas/chaotic/errors.js"
import { noteAccessChange, requirePerson } from "../access.js"
import { unassignOpenWork } from "../issues/expiry.js"
import { theOnly, update } from "../rows.js"
import type { Tx } from "../Tx.js"
import { teamsOf } from "../teams/teams.js"
import { findUser } from "./users.js"

/** Ends the caller's account and their agents. What they wrote stays, under their name, and their address is freed. */
export const closeAccount = Effect.fnUntraced(function* (tx: Tx) {
  const { sql, caller } = tx
  yield* requirePerson(tx, "delete an account")
  const owned = (yield* teamsOf(tx)).filter(({ id }) => caller.roles.get(id) === "owner")
  if (owned.length > 0) {
    const message = `You own the team ${owned.map(({ key }) => key).join(", ")}, which cannot be left without an owner.`
    return yield* new Refused({ code: "owns_team", message, hint: "Delete the team first." })
  }
  const user = yield* theOnly(findUser(tx, caller.id))
  const theirs = sql`id = ${caller.id} or parent_user_id = ${caller.id}`

  yield* unassignOpenWork(tx, sql`assignee_id in (select id from users where ${theirs})`)
  yield* sql`update projects set lead_id = null where lead_id in (select id from users where ${theirs})`
  yield* sql`delete from api_keys where user_id = ${caller.id}`
  yield* sql`delete from members where user_id = ${caller.id}`
  yield* sql`update users set is_active = 0, agent_handle = null, updated_at = ${tx.now} where ${theirs}`
  // The new hash matches no password, and differs from the old one, which ends every login.
  yield* update(tx, "users", caller.id, {
    email: `deleted-${caller.id}@account.invalid`,
    password_hash: "deleted",
    avatar_url: null
  })
  // A store with people in it always has an owner, or the next stranger to sign up would become it.
  yield* sql`delete from settings where name = 'owner_id' and value = ${caller.id}`
  yield* sql`
    insert into settings (name, value)
    select 'owner_id', id from users where is_active = 1 and is_agent = 0 order by created_at, id limit 1
    on conflict do nothing`
  yield* noteAccessChange(tx)
  return { ...user, is_active: false }
})
