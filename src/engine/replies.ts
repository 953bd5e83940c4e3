import * as Effect from "effect/Effect"
import { Conflict, invalid } from "../schemas/chaotic/errors.js"
import { timestamp } from "../schemas/chaotic/fields.js"
import { sha256 } from "./accounts/secrets.js"
import type { Tx, Work } from "./Tx.js"

const keptMillis = 7 * 86_400_000

/** Does a write once for a caller's key, and answers each repeat with the first reply. */
export const onlyOnce = Effect.fnUntraced(function* (tx: Tx, key: string, request: unknown, write: Work<unknown>) {
  const { sql, caller } = tx
  if (!/^[ -~]{1,255}$/.test(key)) {
    return yield* invalid([{ loc: ["idempotency_key"], msg: "must be 1 to 255 ASCII characters" }])
  }
  const request_hash = sha256(JSON.stringify([request, tx.session.team, tx.session.project]))
  yield* sql`delete from replies where created_at < ${timestamp(tx.nowMillis - keptMillis)}`
  const [first] = yield* sql<{ request_hash: string; reply: string }>`
    select request_hash, reply from replies where user_id = ${caller.id} and idempotency_key = ${key}`
  if (first?.request_hash === request_hash) return JSON.parse(first.reply) as unknown
  if (first) {
    const message = `The idempotency key "${key}" was already used for a different request.`
    return yield* new Conflict({ code: "idempotency_conflict", message, hint: "Use a new key." })
  }
  const reply = yield* write
  const row = {
    user_id: caller.id,
    idempotency_key: key,
    request_hash,
    reply: JSON.stringify(reply),
    created_at: tx.now
  }
  yield* sql`insert into replies ${sql.insert(row)}`
  return reply
})
