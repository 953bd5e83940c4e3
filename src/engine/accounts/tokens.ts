import * as Effect from "effect/Effect"
import { SignJWT } from "jose/jwt/sign"
import { jwtVerify } from "jose/jwt/verify"
import { insert, readSetting } from "../rows.js"
import { type Db, NeedsWrite } from "../Tx.js"
import { randomSecret } from "./secrets.js"

const lifetimeSeconds = 7 * 86_400

// The secret lives in the store, which is private, so that every server process on the store shares it.
const signingKey = Effect.fnUntraced(function* (db: Db) {
  let secret = yield* readSetting(db, "token_secret")
  if (secret === undefined) {
    if (!db.canWrite) return yield* new NeedsWrite()
    secret = randomSecret("hex")
    yield* insert(db, "settings", { name: "token_secret", value: secret })
  }
  return Buffer.from(secret)
})

export const issueToken = Effect.fnUntraced(function* (db: Db, userId: string) {
  const key = yield* signingKey(db)
  const token = new SignJWT({ sub: userId, exp: Math.floor(db.nowMillis / 1000) + lifetimeSeconds })
  return yield* Effect.promise(() => token.setProtectedHeader({ alg: "HS256", typ: "JWT" }).sign(key))
})

/** The id of the user that a live token was issued to. */
export const tokenHolder = Effect.fnUntraced(function* (db: Db, token: string) {
  const secret = yield* readSetting(db, "token_secret")
  if (secret === undefined) return undefined
  const options = { algorithms: ["HS256"], requiredClaims: ["exp"], currentDate: new Date(db.nowMillis) }
  return yield* Effect.promise(() =>
    jwtVerify(token, Buffer.from(secret), options).then(
      ({ payload }) => payload.sub,
      () => undefined
    )
  )
})
