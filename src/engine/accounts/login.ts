import * as Effect from "effect/Effect"
import { Forbidden, Unauthenticated } from "../../schemas/chaotic/errors.js"
import { readSetting, theOnly } from "../rows.js"
import type { Db, InputTo, Steps } from "../Tx.js"
import { hashPassword, isBcrypt, verifyPassword } from "./secrets.js"
import { throttled } from "./throttle.js"
import { issueToken } from "./tokens.js"
import { addPerson, findUser, requireFreeEmail } from "./users.js"

const checkMaySignUp = Effect.fnUntraced(function* (db: Db, email: string) {
  const { sql } = db
  if (!db.settings.openSignup && (yield* readSetting(db, "owner_id")) !== undefined) {
    const invitations = yield* sql`
      select 1 from invitations where email = ${email} and status = 'pending' and expires_at > ${db.now}`
    if (invitations.length === 0) {
      const hint = `Ask an admin to run: chaotic team invite ${email}`
      return yield* new Forbidden({ code: "signup_closed", message: "Signup here is by invitation.", hint })
    }
  }
  yield* requireFreeEmail(db, email)
})

export const signUp = Effect.fnUntraced(function* (
  steps: Steps,
  { email, name, password }: InputTo<"accounts", "signUp">
) {
  // Checked first so that a refusal costs no hashing, and again under the write lock.
  yield* steps.asNobody("read", (db) => checkMaySignUp(db, email))
  const password_hash = yield* hashPassword(password)
  return yield* steps.asNobody("write", (db) =>
    checkMaySignUp(db, email).pipe(
      Effect.zipRight(addPerson(db, { email, name, password_hash })),
      Effect.flatMap((id) => theOnly(findUser(db, id)))
    )
  )
})

const tryLogin = Effect.fnUntraced(function* (steps: Steps, { email, password }: InputTo<"accounts", "logIn">) {
  const [user] = yield* steps.asNobody(
    "read",
    ({ sql }) => sql<{ id: string; password_hash: string | null }>`
      select id, password_hash from users where email = ${email} and is_active = 1`
  )
  if (!(yield* verifyPassword(password, user?.password_hash)) || user === undefined) {
    return yield* new Unauthenticated({ code: "wrong_login", message: "Incorrect e-mail address or password." })
  }
  if (user.password_hash && isBcrypt(user.password_hash)) {
    const ours = yield* hashPassword(password)
    yield* steps.asNobody(
      "write",
      ({ sql }) =>
        sql`update users set password_hash = ${ours} where id = ${user.id} and password_hash = ${user.password_hash}`
    )
  }
  return { access_token: yield* steps.asNobody("read", (db) => issueToken(db, user.id)), token_type: "bearer" }
})

export const logIn = (steps: Steps, login: InputTo<"accounts", "logIn">) =>
  throttled(steps, login.email, tryLogin(steps, login))
