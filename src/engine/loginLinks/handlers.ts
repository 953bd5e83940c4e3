import * as Effect from "effect/Effect"
import { Unauthenticated } from "../../schemas/chaotic/errors.js"
import { timestamp } from "../../schemas/chaotic/fields.js"
import { requireAccount } from "../access.js"
import { randomSecret, sha256 } from "../accounts/secrets.js"
import { issueToken } from "../accounts/tokens.js"
import { insert } from "../rows.js"
import type { Db, Handlers } from "../Tx.js"

const lifetimeMillis = 10 * 60_000

const mintCode = Effect.fnUntraced(function* (db: Db, user_id: string) {
  const code = randomSecret("base64url")
  const expires_at = timestamp(db.nowMillis + lifetimeMillis)
  yield* db.sql`delete from login_links where expires_at <= ${db.now}`
  yield* insert(db, "login_links", { code_hash: sha256(code), user_id, expires_at })
  return { code, expires_at }
})

/** A code for the owner that `init` made, who has no password and so no other way in. Other stores give none. */
export const localOwnersCode = Effect.fnUntraced(function* (db: Db) {
  const [owner] = yield* db.sql<{ id: string }>`
    select id from users
    where id = (select value from settings where name = 'owner_id') and password_hash is null and is_active = 1`
  return owner && (yield* mintCode(db, owner.id)).code
})

export const handlers: Handlers<"loginLinks"> = {
  create: (tx) => Effect.flatMap(requireAccount(tx, "make a login link"), (personId) => mintCode(tx, personId)),

  redeem: (steps, { code }) =>
    steps.asNobody(
      "write",
      Effect.fnUntraced(function* (db) {
        const [link] = yield* db.sql<{ user_id: string }>`
          delete from login_links where code_hash = ${sha256(code)} and expires_at > ${db.now} returning user_id`
        if (link) return { access_token: yield* issueToken(db, link.user_id), token_type: "bearer" }
        return yield* new Unauthenticated({
          code: "link_spent",
          message: "This login link has been used or has expired.",
          hint: "Get a new one with: chaotic ui"
        })
      })
    )
}
