import * as Effect from "effect/Effect"
import { timestamp } from "../../schemas/chaotic/fields.js"
import { localOwnersEmail } from "../accounts/users.js"
import { recordIssueEvent } from "../events/record.js"
import { selectIssues } from "../issues/lookup.js"
import { among } from "../rows.js"
import { type Db, NeedsWrite } from "../Tx.js"

export interface GateRequest {
  readonly id: string
  readonly email: string
  readonly title: string
  readonly body: string | null
  readonly issue_id: string
  readonly identifier: string
  readonly issue_title: string
}

/** Turning mail on, or importing a tracker, must not mail its history. */
const freshMillis = 86_400_000

/** The gate requests that still need a mail. Taking them marks them, so that of several servers only one sends each. */
export const takeGateRequests = Effect.fnUntraced(function* (db: Db) {
  const requests = yield* db.sql<GateRequest>`
    select e.id, u.email, e.title, e.body, e.issue_id, i.identifier, i.title as issue_title
    from inbox_entries e join users u on u.id = e.recipient_user_id join issues i on i.id = e.issue_id
      join members m on m.user_id = u.id and m.team_id = e.team_id
    where e.kind = 'gate_pending' and e.mailed_at is null and e.read_at is null
      and e.created_at > ${timestamp(db.nowMillis - freshMillis)} and u.email <> ${localOwnersEmail}`
  if (requests.length === 0) return requests
  if (!db.canWrite) return yield* new NeedsWrite()
  yield* db.sql`update inbox_entries set mailed_at = ${db.now} where ${among(
    db,
    "id",
    requests.map(({ id }) => id)
  )}`
  return requests
})

/** So that an agent which waits on the gate can learn that nobody was told. */
export const recordFailedMail = Effect.fnUntraced(function* (db: Db, { issue_id, email }: GateRequest) {
  for (const issue of yield* selectIssues(db, db.sql`where i.id = ${issue_id}`)) {
    yield* recordIssueEvent(db, null, issue, {
      activity_type: "email_delivery_failed",
      field_name: "gate_pending_email",
      new_value: `The mail to ${email} could not be sent.`
    })
  }
})
