import * as Effect from "effect/Effect"
import { timestamp } from "../../schemas/chaotic/fields.js"
import { insert } from "../rows.js"
import type { Db } from "../Tx.js"

/** One message of `/ws`, in the original's form. */
export interface Frame {
  readonly entity: string
  readonly type: string
  readonly data: object
}

export interface Audience {
  readonly team_id: string
  readonly project_id?: string | null
  /** Only this user is told. */
  readonly recipient_user_id?: string
}

const keptMillis = 5 * 60_000

/**
 * Tells open `/ws` streams, in any process, of a change that is no event of the log. Notices are soon removed, but never
 * the newest, so their numbers only grow.
 */
export const notice = (db: Db, audience: Audience, entity: string, type: string, data: object) =>
  Effect.zipRight(
    insert(db, "notices", {
      team_id: audience.team_id,
      project_id: audience.project_id,
      recipient_user_id: audience.recipient_user_id,
      created_at: db.now,
      frame: JSON.stringify({ type, entity, data } satisfies Frame)
    }),
    db.sql`delete from notices where created_at < ${timestamp(db.nowMillis - keptMillis)}`
  )
