import * as Effect from "effect/Effect"
import { Forbidden, Unauthenticated } from "../../schemas/chaotic/errors.js"
import { readSetting, theOnly } from "../rows.js"
import type { Db, InputTo, Steps } from "../Tx.js"
import { hashPassword, isBcrypt, sha256, verifyPassword } from "./secrets.js"
import { throttled } from "./throttle.js"
import { issueToken } from "./tokens.js"
import { addPerson, findUser, requireFreeEmail } from "./users.js"

type NewAccount = InputTo<"accounts", "signUp">

/** An address can be guessed, so only the token shows who was invited. The refusal does not say whether one was. */
const requireInvitation = Effect.fnUntraced(function* ({ sql, now }: Db, { email, invitation = "" }: NewAccount) {
  const open = yield* sql`
    select 1 from invitations
    where token_hash = ${sha256(invitation.trim())} and email = ${email} and status = 'pending' and expires_at > ${now}`
  if (open.length > 0) return
  return yield* new Forbidden({
    code: "signup_closed",
    message: invitation
      ? "That invitation is for another address, or is unknown, withdrawn, used or expired."
      : "Signup here is by invitation: open its link in a browser, or give its token to auth signup with --invitation.",
    hint: `To get one, ask an admin to run: chaotic team invite ${email}`
  })
})

const checkMaySignUp = Effect.fnUntraced(function* (db: Db, account: NewAccount) {
  const isClosed = !db.settings.openSignup && (yield* readSetting(db, "owner_id")) !== undefined
  if (isClosed) yield* requireInvitation(db, account)
  yield* requireFreeEmail(db, account.email)
})

export const signUp = Effect.fnUntraced(function* (steps: Steps, account: NewAccount) {
  const { email, name, password } = account
  // Checked first so that a refusal costs no hashing, and again under the write lock.
  yield* steps.asNobody("read", (db) => checkMaySignUp(db, account))
  const password_hash = yield* hashPassword(password)
  return yield* steps.asNobody("write", (db) =>
    checkMaySignUp(db, account).pipe(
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
