import * as Effect from "effect/Effect"
import { Refused, type TrackerError } from "../../schemas/chaotic/errors.js"
import { timestamp } from "../../schemas/chaotic/fields.js"
import { insert } from "../rows.js"
import type { Db, Steps } from "../Tx.js"
import { sha256 } from "./secrets.js"

const windowMillis = 15 * 60_000

interface Attempt {
  /** A hash, since people sometimes type a password where the e-mail address goes. */
  readonly account: string
  readonly address: string
}

/** The tightest limit is on the pair, so that one stranger cannot lock a person out from everywhere. */
const limits = ({ sql }: Db, { account, address }: Attempt) => [
  { most: 5, of: sql`account = ${account} and address = ${address}` },
  { most: 50, of: sql`address = ${address}` },
  { most: 100, of: sql`account = ${account}` }
]

const checkLimits = Effect.fnUntraced(function* (db: Db, attempt: Attempt) {
  for (const { most, of } of limits(db, attempt)) {
    const [oldest] = yield* db.sql<{ ends: string }>`
      select expires_at as ends from login_attempts where ${of} and expires_at > ${db.now}
      order by expires_at desc limit 1 offset ${most - 1}`
    if (oldest === undefined) continue
    const retry_after = Math.ceil((Date.parse(oldest.ends) - db.nowMillis) / 1000)
    const message = `Too many wrong passwords. Try again in ${Math.ceil(retry_after / 60)} min.`
    return yield* new Refused({ code: "too_many_attempts", message, details: { retry_after } })
  }
})

/**
 * Tries a password, unless too many have failed lately. The count is in the store, so that all server processes share
 * it, and an attempt counts as failed from its start, so that sending many at once gains nothing.
 */
export const throttled = Effect.fnUntraced(function* <A>(
  steps: Steps,
  email: string,
  tryPassword: Effect.Effect<A, TrackerError>
) {
  const attempt = { account: sha256(email), address: steps.session.address ?? "" }
  // A refusal does not queue for the write lock.
  yield* steps.asNobody("read", (db) => checkLimits(db, attempt))
  yield* steps.asNobody("write", (db) =>
    Effect.all([
      checkLimits(db, attempt),
      db.sql`delete from login_attempts where expires_at <= ${db.now}`,
      insert(db, "login_attempts", { ...attempt, expires_at: timestamp(db.nowMillis + windowMillis) })
    ])
  )
  const result = yield* tryPassword
  yield* steps.asNobody(
    "write",
    ({ sql }) => sql`delete from login_attempts where account = ${attempt.account} and address = ${attempt.address}`
  )
  return result
})
