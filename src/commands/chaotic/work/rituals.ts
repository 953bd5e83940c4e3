import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import type { TrackerError } from "../../../schemas/chaotic/errors.js"
import { needsRun } from "../../../schemas/chaotic/gateErrors.js"
import { isHeldBy } from "../../../schemas/chaotic/work.js"
import { runClosingChecks, verify } from "../../../services/chaotic/checks/run.js"
import { requireTrust } from "../../../services/chaotic/checks/trust.js"
import { call } from "../../../services/chaotic/Tracker.js"
import { watch } from "../../../services/chaotic/watch.js"
import { noteRefusal, patience } from "../waiting.js"
import { patiently } from "./hold.js"

/** Before any work is done, since a check that may not run would waste it. */
export const requireTrustedChecks = Effect.fnUntraced(function* (project: string) {
  const { items } = yield* call("rituals.list", { project })
  yield* Effect.forEach(
    items.filter(({ run, trigger }) => run && trigger !== "every_sprint"),
    requireTrust
  )
})

/** Succeeds with whether the issue has any checks, all of which have then passed on the code as the command left it. */
export const isProvenByChecks = Effect.fnUntraced(function* (issue: string) {
  const { pending_rituals, completed_rituals } = yield* patiently(call("attestations.ofIssue", { issue }))
  const hasChecks = [...pending_rituals, ...completed_rituals].some(
    ({ run, trigger }) => run && trigger === "ticket_close"
  )
  if (hasChecks) yield* runClosingChecks(issue, { recheck: true })
  return hasChecks
})

/**
 * Sees a claim through that was refused for its rituals: runs those that are checks, and may wait for someone to do
 * the rest. The tracker then makes the claim by itself.
 */
export const followClaim = Effect.fnUntraced(function* (refusal: TrackerError, mayWait: boolean) {
  const { issue_id: name, cursor: since } = refusal.details as { issue_id: string; cursor?: string }
  const standing = Effect.map(
    patiently(Effect.all([call("issues.get", { issue: name }), call("accounts.me", {})])),
    ([issue, me]) => ({ issue, isHeld: isHeldBy(issue, me.id) })
  )
  const { pending_rituals } = yield* patiently(call("attestations.ofIssue", { issue: name }))
  const checks = pending_rituals.filter((ritual) => ritual.trigger === "ticket_claim" && needsRun(ritual))
  const runs = yield* Effect.forEach(checks, (check) => verify(check, name))
  const afterChecks = yield* standing
  if (afterChecks.isHeld) return afterChecks
  yield* noteRefusal(refusal)
  if (!mayWait || runs.some(({ exit_code }) => exit_code !== 0)) return afterChecks
  const types = ["intent_cleared", "intent_canceled"]
  yield* Stream.runHead(
    (yield* watch({ kind: "issue", name, since }, { ...patience, types, includeSelf: true })).events
  )
  return yield* standing
})
