import * as Effect from "effect/Effect"
import { isClosed } from "../../schemas/chaotic/enums.js"
import { type IntentType, intentInFlight, statusOf, stepFor, triggerOf } from "../../schemas/chaotic/gateErrors.js"
import type { Obstacle } from "../../schemas/chaotic/insight.js"
import { blockersIn } from "../../schemas/chaotic/walkTree.js"
import { respectLease } from "../issues/leases.js"
import type { IssueRow } from "../issues/lookup.js"
import { listsAsReady } from "../issues/ready.js"
import { entryChecks } from "../issues/transitions.js"
import { relationsOf } from "../relations/relations.js"
import { owedByCaller } from "../rituals/gate.js"
import { intentsOf, isStale } from "../rituals/intents.js"
import { issueOccasion } from "../rituals/occasion.js"
import { pendingOf } from "../rituals/standing.js"
import type { Tx, Work } from "../Tx.js"

const asObstacle = ({ code, message, hint }: Obstacle): Obstacle => ({ code, message, hint })

const whyNotReady = Effect.fnUntraced(function* (tx: Tx, issue: IssueRow) {
  const { identifier, status, assignee_id, assignee_name, lease_expires_at } = issue
  const obstacles: Array<Obstacle> = []
  const add = (code: string, message: string, hint?: string) => obstacles.push({ code, message, hint })
  if (status !== "backlog" && status !== "todo") {
    const holder = isClosed(status) || assignee_id === null ? "" : ` with ${assignee_name}`
    add("status", `It is ${status}${holder}${lease_expires_at ? ` until ${lease_expires_at.slice(0, 19)}Z` : ""}.`)
  } else if (assignee_id !== null) {
    const flag = assignee_id === tx.caller.id ? "--mine" : "--include-assigned"
    add("assigned", `It is assigned to ${assignee_name}.`, `It is listed only by: chaotic issue ready ${flag}`)
  }
  if (issue.issue_type === "epic") {
    add("epic", "It is an epic, whose children are the work.", `See: chaotic issue tree ${identifier}`)
  }
  for (const blocker of blockersIn(yield* relationsOf(tx, issue.id)).filter(({ status }) => !isClosed(status))) {
    add(
      "blocked",
      `It is blocked by ${blocker.identifier} [${blocker.status}] ${blocker.title?.replace(/\s+/g, " ") ?? ""}`.trimEnd(),
      `Finish that, or run: chaotic issue unblock ${identifier} ${blocker.identifier}`
    )
  }
  return obstacles
})

/** What a claim or a close would meet. Trying one would record an intent, so the rituals are only read. */
const ritualObstacles = Effect.fnUntraced(function* (tx: Tx, issue: IssueRow, type: IntentType) {
  const pending = yield* pendingOf(tx, yield* issueOccasion(tx, issue), triggerOf[type])
  const owed = yield* owedByCaller(tx, issue.project_id, pending)
  const intents = owed.length === 0 ? [] : yield* intentsOf(tx, issue.id)
  const others = intents.filter(
    (intent) => intent.intent_type === type && intent.user_id !== tx.caller.id && !isStale(tx, intent, owed)
  )
  return [
    ...others.map(({ user_id, user_name }) =>
      asObstacle(intentInFlight(type, issue, { id: user_id, name: user_name }))
    ),
    ...owed.map((ritual) => ({
      code: "ritual_pending",
      message: `The ritual ${ritual.name} is pending: ${ritual.prompt}`,
      hint: stepFor(ritual, issue.identifier)
    }))
  ]
})

const refusalOf = (check: Work<void>) =>
  Effect.as(check, []).pipe(Effect.catchTag("Conflict", "Refused", (refusal) => Effect.succeed([asObstacle(refusal)])))

const whyRefused = Effect.fnUntraced(function* (tx: Tx, before: IssueRow, type: IntentType) {
  if (isClosed(before.status)) return []
  const after = { ...before, status: statusOf[type], assignee_id: type === "claim" ? tx.caller.id : before.assignee_id }
  const lease = yield* refusalOf(respectLease(tx, before, after))
  if (before.status === after.status) return lease
  const checks = yield* entryChecks(tx, { before, after, labels: { added: [], removed: [] }, edit: {} }, Effect.void)
  return [...lease, ...(yield* ritualObstacles(tx, before, type)), ...(yield* Effect.forEach(checks, refusalOf)).flat()]
})

export const why = Effect.fnUntraced(function* (tx: Tx, issue: IssueRow) {
  const isListed = yield* listsAsReady(tx, issue.id)
  return {
    identifier: issue.identifier,
    title: issue.title,
    status: issue.status,
    ready: isListed,
    not_ready: yield* whyNotReady(tx, issue),
    cannot_start: yield* whyRefused(tx, issue, "claim"),
    cannot_close: yield* whyRefused(tx, issue, "close")
  }
})
