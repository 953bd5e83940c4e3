import * as Effect from "effect/Effect"
import { Forbidden, notFound } from "../../schemas/chaotic/errors.js"
import { paged } from "../../schemas/chaotic/fields.js"
import { pickKey } from "../../schemas/chaotic/names.js"
import { noteAccessChange, requireAccount } from "../access.js"
import { theOnly, update } from "../rows.js"
import type { Handlers } from "../Tx.js"
import { peopleOf } from "../teams/people.js"
import { closeAccount } from "./close.js"
import { setUp } from "./setUp.js"
import { findUser } from "./users.js"

// These load `node:crypto`.
const login = Effect.promise(() => import("./login.js"))
const password = Effect.promise(() => import("./password.js"))
const keys = Effect.promise(() => import("./keys.js"))

export const handlers: Handlers<"accounts"> = {
  setUp,
  signUp: (steps, input) => Effect.flatMap(login, ({ signUp }) => signUp(steps, input)),
  logIn: (steps, input) => Effect.flatMap(login, ({ logIn }) => logIn(steps, input)),
  setPassword: (steps, input) => Effect.flatMap(password, ({ setPassword }) => setPassword(steps, input)),
  delete: closeAccount,

  me: (tx) => theOnly(findUser(tx, tx.caller.id)),

  get: Effect.fnUntraced(function* (tx, input) {
    const [user] = yield* findUser(tx, input.user)
    if (user === undefined) return yield* notFound("user", input.user)
    const colleagues = yield* peopleOf(tx, tx.caller.roles.keys())
    if (user.id === tx.caller.id || colleagues.some(({ id }) => id === user.id)) return user
    return yield* new Forbidden({ code: "forbidden", message: "You share no team with that user." })
  }),

  update: (tx, changes) =>
    Effect.zipRight(
      update(tx, "users", tx.caller.id, { ...changes, updated_at: tx.now }),
      theOnly(findUser(tx, tx.caller.id))
    ),

  keys: Effect.fnUntraced(function* (tx, input) {
    return paged(yield* (yield* keys).keysOf(tx, tx.caller.personId ?? tx.caller.id), input)
  }),

  createKey: Effect.fnUntraced(function* (tx, { name, expires_at }) {
    return yield* (yield* keys).mintKey(tx, { user_id: yield* requireAccount(tx, "make API keys") }, name, expires_at)
  }),

  revokeKey: Effect.fnUntraced(function* (tx, input) {
    const personId = yield* requireAccount(tx, "revoke API keys")
    if ((yield* tx.sql`select 1 from api_keys where id = ${input.key} and user_id <> ${personId}`).length > 0) {
      return yield* new Forbidden({ code: "forbidden", message: "That key is someone else's." })
    }
    const key = yield* pickKey(yield* (yield* keys).keysOf(tx, personId), input.key)
    yield* update(tx, "api_keys", key.id, { is_active: false })
    yield* noteAccessChange(tx)
    return { ...key, is_active: false }
  })
}
