import * as Effect from "effect/Effect"
import { Refused } from "../../schemas/chaotic/errors.js"
import type { InputTo, Tx } from "../Tx.js"
import { indexed, resolveReach } from "./filters.js"
import { pageOfIssues } from "./lookup.js"
import { type Condition, issuesMeeting } from "./plan.js"

/** The one rule for whether work can start on `i`. Its first line is the condition of the index `issues_waiting`. */
const isReady = ({ sql }: Tx) => sql`
  i.status in ('backlog', 'todo') and i.issue_type <> 'epic'
  and not exists (
    select 1 from relations r join issues blocker on blocker.id = r.issue_id
    where r.related_issue_id = i.id and r.relation_type = 'blocks' and blocker.status not in ('done', 'canceled'))`

/** Ready, and with the assignee that was asked for: by default, nobody. */
export const readyConditions = (
  tx: Tx,
  whose: Pick<InputTo<"work", "next">, "mine" | "include_mine" | "include_assigned">
) => {
  const { sql, caller } = tx
  if (whose.mine && whose.include_assigned) {
    const message = "Ask for mine or for include_assigned, not both."
    return Effect.fail(new Refused({ code: "conflicting_options", message }))
  }
  const [mine, nobodys] = [sql`i.assignee_id = ${caller.id}`, sql`i.assignee_id is null`]
  const assignee = whose.mine
    ? indexed(tx, mine)
    : { where: whose.include_mine ? sql`(${mine} or ${nobodys})` : nobodys }
  return Effect.succeed<ReadonlyArray<Condition>>([
    { where: isReady(tx) },
    ...(whose.include_assigned ? [] : [assignee])
  ])
}

export const mostUrgentFirst = "i.priority_rank, i.created_at, i.seq"

export const listReady = Effect.fnUntraced(function* (tx: Tx, input: InputTo<"issues", "ready">) {
  const conditions = [yield* resolveReach(tx, input), ...(yield* readyConditions(tx, input))]
  return yield* pageOfIssues(tx, yield* issuesMeeting(tx, conditions, mostUrgentFirst, input.limit), input)
})

export const listsAsReady = Effect.fnUntraced(function* (tx: Tx, issueId: string) {
  const conditions = [{ where: tx.sql`i.id = ${issueId}` }, ...(yield* readyConditions(tx, {}))]
  return (yield* yield* issuesMeeting(tx, conditions, "i.seq")).length > 0
})
