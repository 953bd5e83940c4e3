import * as Effect from "effect/Effect"
import { isHeldBy, refusalToRelease } from "../../schemas/chaotic/work.js"
import { addComment } from "../comments/comments.js"
import { editIssue } from "../issues/edit.js"
import { leaseAfter } from "../issues/leases.js"
import { reloadIssue, resolveIssue } from "../issues/lookup.js"
import { update } from "../rows.js"
import type { Handlers } from "../Tx.js"
import { pickNext } from "./pick.js"

export const handlers: Handlers<"work"> = {
  next: Effect.fnUntraced(function* (tx, input) {
    const { claimable, barred } = yield* pickNext(tx, input)
    const issue = claimable ?? barred
    if (issue === undefined) return null
    yield* editIssue(tx, issue, { status: "in_progress", assignee: tx.caller.id, lease_seconds: input.lease_seconds })
    return { ...(yield* reloadIssue(tx, issue.id)), resumed: isHeldBy(issue, tx.caller.id) }
  }),

  awaitNext: Effect.fnUntraced(function* (steps, { wait_ms, ...wanted }) {
    const wakeups = yield* steps.wakeups
    const look = steps.asCaller("read", (tx) => Effect.map(pickNext(tx, wanted), ({ claimable }) => Boolean(claimable)))
    // Work becomes ready in ways that log no event, such as a link's removal, so any commit is a reason to look.
    const lookOrSleep = Effect.gen(function* () {
      const committed = yield* wakeups.register("any commit")
      return (yield* look) || (yield* Effect.as(committed, false))
    }).pipe(Effect.scoped)
    const found = yield* Effect.timeoutOption(Effect.repeat(lookOrSleep, { until: Boolean }), wait_ms)
    return { found: found._tag === "Some" || (yield* look) }
  }),

  renew: Effect.fnUntraced(function* (tx, input) {
    const issue = yield* resolveIssue(tx, input.issue)
    const held = isHeldBy(issue, tx.caller.id)
    if (held) yield* update(tx, "issues", issue.id, leaseAfter(tx, issue, issue, input.lease_seconds))
    return { held, issue: yield* reloadIssue(tx, issue.id) }
  }),

  release: Effect.fnUntraced(function* (tx, input) {
    const issue = yield* resolveIssue(tx, input.issue)
    yield* refusalToRelease(issue, tx.caller) ?? Effect.void
    if (input.comment !== undefined) yield* addComment(tx, issue, input.comment)
    yield* editIssue(tx, issue, { status: "todo", assignee: null })
    return yield* reloadIssue(tx, issue.id)
  })
}
