import * as Effect from "effect/Effect"
import type { ApiKey, NewApiKey } from "../../schemas/chaotic/accounts.js"
import { timestamp } from "../../schemas/chaotic/fields.js"
import { uuid } from "../../schemas/uuid.js"
import { insert, update } from "../rows.js"
import { type Db, NeedsWrite } from "../Tx.js"
import { randomSecret, sha256 } from "./secrets.js"

export const prefixOf = (key: string) => key.slice(0, 11)

/** A key belongs to a person, and acts as one of their agents when it names one. */
export const mintKey = (
  db: Db,
  holder: { readonly user_id: string; readonly agent_user_id?: string },
  name: string,
  expires_at: string | null = null
) => {
  const key = `ck_${randomSecret("hex")}`
  const row = { id: uuid(), name, key_prefix: prefixOf(key), created_at: db.now, expires_at }
  return Effect.as(insert(db, "api_keys", { ...row, ...holder, key_hash: sha256(key) }), {
    ...row,
    key
  } satisfies NewApiKey)
}

export const keysOf = ({ sql }: Db, userId: string) =>
  Effect.map(
    sql<Omit<ApiKey, "is_active"> & { is_active: number }>`
      select id, name, key_prefix, created_at, last_used_at, expires_at, is_active
      from api_keys where user_id = ${userId} order by created_at desc, id`,
    (rows) => rows.map((row): ApiKey => ({ ...row, is_active: row.is_active === 1 }))
  )

// Recording every use would turn each read into a write.
const lastUsePrecisionMillis = 60_000

/** The id of the user that a live key acts as. */
export const keyHolder = Effect.fnUntraced(function* (db: Db, key: string) {
  const [row] = yield* db.sql<{ id: string; holder: string; last_used_at: string | null }>`
    select id, coalesce(agent_user_id, user_id) as holder, last_used_at from api_keys
    where key_prefix = ${prefixOf(key)} and key_hash = ${sha256(key)} and is_active = 1
      and (expires_at is null or expires_at > ${db.now})`
  if (row && (row.last_used_at ?? "") < timestamp(db.nowMillis - lastUsePrecisionMillis)) {
    yield* db.canWrite ? update(db, "api_keys", row.id, { last_used_at: db.now }) : new NeedsWrite()
  }
  return row?.holder
})
