import * as Effect from "effect/Effect"
import { decodeJwt } from "jose/jwt/decode"
import { SignJWT } from "jose/jwt/sign"
import { jwtVerify } from "jose/jwt/verify"
import { insert } from "../rows.js"
import { type Db, NeedsWrite } from "../Tx.js"
import { randomSecret } from "./secrets.js"

/**
 * The secret lives in the store, which is private, so that every server process on the store shares it. The user's
 * password is part of their key, so that changing it ends their logins.
 */
const signingKey = ({ sql }: Db, userId: string) =>
  Effect.map(
    sql<{ key: string }>`
      select value || coalesce((select password_hash from users where id = ${userId}), '') as key
      from settings where name = 'token_secret'`,
    ([row]) => row?.key
  )

export const issueToken = Effect.fnUntraced(function* (db: Db, userId: string) {
  if ((yield* signingKey(db, userId)) === undefined) {
    if (!db.canWrite) return yield* new NeedsWrite()
    yield* insert(db, "settings", { name: "token_secret", value: randomSecret("hex") })
  }
  const key = yield* Effect.orDie(Effect.flatMap(signingKey(db, userId), Effect.fromNullable))
  const token = new SignJWT({ sub: userId, exp: Math.floor(db.nowMillis / 1000) + db.settings.tokenSeconds })
  return yield* Effect.promise(() => token.setProtectedHeader({ alg: "HS256", typ: "JWT" }).sign(Buffer.from(key)))
})

/** Checking a signature is a trip through the thread pool while the transaction is open, so it is done once a token. */
const verified = new Map<string, { readonly userId: string; readonly key: string; readonly endsMillis: number }>()
const maxVerified = 10_000

const verify = Effect.fnUntraced(function* (db: Db, token: string) {
  const claims = yield* Effect.orElseSucceed(
    Effect.try(() => decodeJwt(token)),
    () => undefined
  )
  const userId = claims?.sub
  const key = typeof userId === "string" && !userId.includes("\0") ? yield* signingKey(db, userId) : undefined
  if (userId === undefined || key === undefined) return undefined
  const options = { algorithms: ["HS256"], requiredClaims: ["exp"], currentDate: new Date(db.nowMillis) }
  if (yield* Effect.isFailure(Effect.tryPromise(() => jwtVerify(token, Buffer.from(key), options)))) return undefined
  if (verified.size >= maxVerified) verified.clear()
  verified.set(token, { userId, key, endsMillis: Number(claims?.exp) * 1000 })
  return userId
})

/** The id of the user that a live token was issued to. */
export const tokenHolder = Effect.fnUntraced(function* (db: Db, token: string) {
  const known = verified.get(token)
  const holds = known && db.nowMillis < known.endsMillis && known.key === (yield* signingKey(db, known.userId))
  return holds ? known.userId : yield* verify(db, token)
})
