import * as Effect from "effect/Effect"
import type { Steps } from "../Tx.js"
import { prefixOf } from "./keys.js"
import { isBcrypt, matchesBcrypt, sha256 } from "./secrets.js"

/**
 * A key that was imported from the original server has a bcrypt hash, which is too slow to check in a transaction. It
 * is checked here once, and replaced. Succeeds with whether the key is now worth trying again.
 */
export const adoptImportedKey = Effect.fnUntraced(function* (asNobody: Steps["asNobody"], key: string) {
  const ours = sha256(key)
  const candidates = yield* asNobody(
    "read",
    ({ sql }) => sql<{ id: string; key_hash: string }>`
      select id, key_hash from api_keys where key_prefix = ${prefixOf(key)} and is_active = 1`
  )
  for (const { id, key_hash } of candidates) {
    // Another request has just adopted it.
    if (key_hash === ours) return true
    if (!isBcrypt(key_hash) || !(yield* matchesBcrypt(ours, key_hash))) continue
    yield* asNobody("write", ({ sql }) => sql`update api_keys set key_hash = ${ours} where id = ${id}`)
    return true
  }
  return false
})
