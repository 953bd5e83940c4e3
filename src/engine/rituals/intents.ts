import type { Fragment } from "@effect/sql/Statement"
import * as Effect from "effect/Effect"
import type { PendingRitual } from "../../schemas/chaotic/attestations.js"
import { awaitsPerson, type IntentType, intentInFlight, needsRun } from "../../schemas/chaotic/gateErrors.js"
import { uuid } from "../../schemas/uuid.js"
import { type Happening, recordIssueEvent, type Subject } from "../events/record.js"
import { markRitualEntriesRead, notifyAdmins } from "../inbox/notify.js"
import { insert, update } from "../rows.js"
import type { Db, Tx } from "../Tx.js"

/** What a refused claim or close asked for besides the status, and gets when it fires. */
export interface Asked {
  readonly assignee_id: string | null
  readonly lease_seconds: number | null
  readonly estimate: number | null
}

export interface Intent extends Asked {
  readonly id: string
  readonly issue_id: string
  readonly intent_type: IntentType
  readonly user_id: string
  readonly user_name: string
  readonly user_is_agent: number
  readonly touched_at: string
}

/** The open intents `n` that meet the condition, claims first. */
export const intentsWhere = ({ sql }: Db, condition: Fragment) =>
  sql<Intent>`
    select n.*, u.name as user_name, u.is_agent as user_is_agent from intents n join users u on u.id = n.user_id
    where ${condition} order by n.intent_type, n.created_at`

export const intentsOf = (db: Db, issueId: string) => intentsWhere(db, db.sql`n.issue_id = ${issueId}`)

const blockersOf = ({ sql }: Db, intentId: string) =>
  sql<{ id: string; approval_mode: string }>`
    select r.id, r.approval_mode from intent_blockers b join rituals r on r.id = b.ritual_id where b.intent_id = ${intentId}`

const endIntent = Effect.fnUntraced(function* (tx: Tx, issue: Subject, intent: Intent, happening: Happening) {
  for (const { id, approval_mode } of yield* blockersOf(tx, intent.id)) {
    if (approval_mode === "gate") yield* markRitualEntriesRead(tx, id, issue.id)
  }
  yield* tx.sql`delete from intents where id = ${intent.id}`
  yield* recordIssueEvent(tx, tx.caller.id, issue, { new_value: intent.intent_type, ...happening })
})

export const clearIntent = (tx: Tx, issue: Subject, intent: Intent) =>
  endIntent(tx, issue, intent, { activity_type: "intent_cleared" })

export const cancelIntent = (tx: Tx, issue: Subject, intent: Intent, why?: Omit<Happening, "activity_type">) =>
  endIntent(tx, issue, intent, { activity_type: "intent_canceled", ...why })

/** Makes the intent's blockers the pending rituals. People are not called to a gate while a check has yet to pass. */
export const setBlockers = Effect.fnUntraced(function* (
  tx: Tx,
  issue: Subject,
  intent_id: string,
  pending: ReadonlyArray<PendingRitual>
) {
  const known = new Set((yield* blockersOf(tx, intent_id)).map(({ id }) => id))
  for (const ritual of pending) {
    const isGate = ritual.approval_mode === "gate"
    if (known.delete(ritual.id) || (isGate && pending.some(needsRun))) continue
    yield* insert(tx, "intent_blockers", { intent_id, ritual_id: ritual.id })
    if (isGate) yield* notifyAdmins(tx, "gate_pending", issue, ritual)
  }
  for (const id of known)
    yield* tx.sql`delete from intent_blockers where intent_id = ${intent_id} and ritual_id = ${id}`
})

export const isStale = ({ settings, nowMillis }: Db, intent: Intent, pending: ReadonlyArray<PendingRitual>) =>
  settings.intentTtlSeconds > 0 &&
  nowMillis - Date.parse(intent.touched_at) >= settings.intentTtlSeconds * 1000 &&
  (pending.some(needsRun) || !pending.some(awaitsPerson))

/** Records that the caller was refused: opens their intent, refreshes it, or takes over from one that went stale. */
export const holdIntent = Effect.fnUntraced(function* (
  tx: Tx,
  issue: Subject,
  type: IntentType,
  asked: Asked,
  pending: ReadonlyArray<PendingRitual>
) {
  const open = (yield* intentsOf(tx, issue.id)).find(({ intent_type }) => intent_type === type)
  if (open?.user_id === tx.caller.id) {
    yield* update(tx, "intents", open.id, { ...asked, touched_at: tx.now })
    return yield* setBlockers(tx, issue, open.id, pending)
  }
  if (open) {
    if (!isStale(tx, open, pending))
      return yield* intentInFlight(type, issue, { id: open.user_id, name: open.user_name })
    yield* cancelIntent(tx, issue, open, { old_value: open.user_id })
  }
  const id = uuid()
  const times = { created_at: tx.now, touched_at: tx.now }
  yield* insert(tx, "intents", { id, issue_id: issue.id, intent_type: type, user_id: tx.caller.id, ...asked, ...times })
  yield* recordIssueEvent(tx, tx.caller.id, issue, { activity_type: "intent_opened", new_value: type })
  yield* setBlockers(tx, issue, id, pending)
})
