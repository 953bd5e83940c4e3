import * as Effect from "effect/Effect"
import { timestamp } from "../../schemas/chaotic/fields.js"
import { waitsOnPerson } from "../issues/expiry.js"
import { filterConditions, resolveReach } from "../issues/filters.js"
import type { IssueRow } from "../issues/lookup.js"
import { type Condition, issuesMeeting } from "../issues/plan.js"
import { mostUrgentFirst, readyConditions } from "../issues/ready.js"
import { among } from "../rows.js"
import type { InputTo, Tx } from "../Tx.js"

type Wanted = InputTo<"work", "next">

/** Holds for `i` when its project's rules would let the caller start it now. */
const isAllowed = ({ sql, caller }: Tx) =>
  sql.and([
    // As `not exists`, PostgreSQL expects this to leave one issue, and sorts all the ready ones to find it.
    sql`i.project_id not in (
      select project_id from sprints where status = 'active' and (limbo = 1 or points_spent > budget))`,
    caller.isInteractive
      ? sql`1 = 1`
      : sql`(i.estimate is not null or i.project_id in (select id from projects where require_estimate_on_claim = 0))`
  ])

/** Holds for `i` unless someone else is working through its claim rituals. */
const isNotSpokenFor = (tx: Tx) => {
  const { sql, settings } = tx
  const staleAt = settings.intentTtlSeconds > 0 ? timestamp(tx.nowMillis - settings.intentTtlSeconds * 1000) : ""
  return sql`not exists (
    select 1 from intents claim where claim.issue_id = i.id and claim.intent_type = 'claim'
      and claim.user_id <> ${tx.caller.id} and (claim.touched_at > ${staleAt} or ${waitsOnPerson(tx, sql.literal("i"))}))`
}

/** What `next` would claim, and the ready issue that it would be refused if there is no such thing. */
export const pickNext = Effect.fnUntraced(function* (tx: Tx, wanted: Wanted) {
  const { sql, caller } = tx
  const reach = yield* resolveReach(tx, wanted)
  const best = (conditions: ReadonlyArray<Condition>) =>
    // Most of a filter's issues are done or taken, so finding one that is free costs about as much as listing a page.
    Effect.flatMap(
      issuesMeeting(tx, [reach, ...conditions], mostUrgentFirst, 20),
      (query) => sql<IssueRow>`${query} limit 1`
    )
  if (wanted.resume) {
    const [own] = yield* best([{ where: sql`i.assignee_id = ${caller.id} and i.status = 'in_progress'` }])
    if (own) return { claimable: own }
  }
  const conditions = [
    ...(yield* filterConditions(tx, reach, wanted)),
    ...(yield* readyConditions(tx, wanted)),
    { where: isNotSpokenFor(tx) },
    ...(wanted.except?.length ? [{ where: sql`not ${among(tx, "i.id", wanted.except)}` }] : [])
  ]
  const [claimable] = yield* best([...conditions, { where: isAllowed(tx) }])
  return claimable ? { claimable } : { barred: (yield* best(conditions))[0] }
})
