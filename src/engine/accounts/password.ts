import * as Effect from "effect/Effect"
import { Forbidden, notFound, Refused } from "../../schemas/chaotic/errors.js"
import { noteAccessChange, requireAccount } from "../access.js"
import { theOnly, update } from "../rows.js"
import type { InputTo, Steps, Tx } from "../Tx.js"
import { hashPassword, verifyPassword } from "./secrets.js"
import { throttled } from "./throttle.js"
import { findUser, localOwnersEmail, requireFreeEmail } from "./users.js"

type Input = InputTo<"accounts", "setPassword">

/** Whoever can open the store could write the hash themselves, so they need not know the old password. */
const holdsTheStore = ({ asOwner, credential }: Steps["session"]) => asOwner === true && credential === undefined

const accountToChange = Effect.fnUntraced(function* (tx: Tx, { user, email }: Input) {
  const personId = yield* requireAccount(tx, "set a password")
  if (user !== undefined && !holdsTheStore(tx.session)) {
    const message = "Another person's password can only be set on the store itself."
    return yield* new Forbidden({ code: "forbidden", message, hint: "Run this on the server's machine." })
  }
  const [account] = yield* tx.sql<{ id: string; email: string; password_hash: string | null }>`
    select id, email, password_hash from users
    where ${user === undefined ? tx.sql`id = ${personId}` : tx.sql`email = ${user}`} and is_agent = 0 and is_active = 1`
  if (account === undefined) return yield* notFound("person", `${user}`)
  if ((email ?? account.email) === localOwnersEmail) {
    const message = "This account has no e-mail address to log in with yet."
    return yield* new Refused({ code: "email_required", message, hint: "Give one with --email." })
  }
  if (email !== undefined && email !== account.email) {
    // An invitation is bound to an address, so taking one is for the store's holder, or an owner who has none.
    if (!holdsTheStore(tx.session) && account.email !== localOwnersEmail) {
      return yield* new Forbidden({ code: "forbidden", message: "An address can only be changed on the store itself." })
    }
    yield* requireFreeEmail(tx, email)
  }
  return account
})

/**
 * Nothing proves an address, so a reset may hand the account to someone other than its maker, who must not follow them
 * into the teams that they join. An agent that is bound to a team cannot, and keeps its keys.
 */
const endRoamingAccess = ({ sql }: Tx, id: string) =>
  Effect.zipRight(
    sql`delete from login_links where user_id = ${id}`,
    sql`update api_keys set is_active = 0 where user_id = ${id} and not exists (
      select 1 from users u where u.id = api_keys.agent_user_id and u.agent_team_id is not null)`
  )

export const setPassword = Effect.fnUntraced(function* (steps: Steps, input: Input) {
  const account = yield* steps.asCaller("read", (tx) => accountToChange(tx, input))
  if (account.password_hash !== null && !holdsTheStore(steps.session)) {
    const wrong = (message: string) =>
      new Forbidden({ code: "wrong_password", message, hint: "Give it with --current-password." })
    if (input.current_password === undefined) return yield* wrong("Changing a password takes the current one.")
    const check = verifyPassword(input.current_password, account.password_hash)
    yield* throttled(
      steps,
      account.email,
      Effect.filterOrFail(check, Boolean, () => wrong("That is not the current password."))
    )
  }
  const password_hash = yield* hashPassword(input.password)
  return yield* steps.asCaller("write", (tx) =>
    Effect.gen(function* () {
      const { id } = yield* accountToChange(tx, input)
      yield* update(tx, "users", id, { email: input.email, password_hash, updated_at: tx.now })
      if (id !== tx.caller.personId) yield* endRoamingAccess(tx, id)
      yield* noteAccessChange(tx)
      return yield* theOnly(findUser(tx, id))
    })
  )
})
