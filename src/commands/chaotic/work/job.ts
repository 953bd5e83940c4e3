import * as Effect from "effect/Effect"
import type { Refused } from "../../../schemas/chaotic/errors.js"
import type { Issue } from "../../../schemas/chaotic/issues.js"
import { isHeldBy } from "../../../schemas/chaotic/work.js"
import type { FileError } from "../../../schemas/usage.js"
import { call } from "../../../services/chaotic/Tracker.js"
import { cleanUpWithin } from "../../../services/cleanUp.js"
import { Host } from "../../../services/Host.js"
import { runChild } from "./child.js"
import { holdUntilLost, patiently } from "./hold.js"
import { isProvenByChecks } from "./rituals.js"

export interface Plan {
  readonly command: ReadonlyArray<string>
  readonly close: boolean
  readonly lease_seconds: number
}

export interface Outcome {
  /** `released` is an issue that the command gave back itself, and `lost` one that was taken away meanwhile. */
  readonly outcome: "done" | "in_review" | "canceled" | "released" | "failed" | "lost"
  readonly exit_code: number | null
  readonly reason?: string
}

const lost = (reason: string): Outcome => ({ outcome: "lost", exit_code: null, reason })

/** Decides what becomes of an issue once its command has ended. */
const settle = Effect.fnUntraced(function* (issue: string, exit_code: number, { close, lease_seconds }: Plan) {
  const ended = (outcome: Outcome["outcome"], reason?: string): Outcome => ({ outcome, exit_code, reason })
  const { held, issue: now } = yield* patiently(call("work.renew", { issue, lease_seconds }))
  if (!held) return ended((["done", "in_review", "canceled"] as const).find((is) => is === now.status) ?? "released")

  const fail = (reason: string) =>
    Effect.as(patiently(call("work.release", { issue, comment: `Released. ${reason}` })), ended("failed", reason))
  const move = (status: "done" | "in_review") => patiently(call("issues.move", { issue, status }))

  if (exit_code !== 0) return yield* fail(`The command exited ${exit_code}.`)
  const review = (reason?: string) => Effect.as(move("in_review"), ended("in_review", reason))
  return yield* Effect.gen(function* () {
    // Coding agents exit 0 even when they gave up, so that alone proves nothing.
    const isDone = (yield* isProvenByChecks(issue)) || close
    return yield* isDone ? Effect.as(move("done"), ended("done")) : review()
  }).pipe(
    Effect.catchTag("Conflict", "Refused", ({ code, message }) =>
      code === "check_failed" ? fail(message.split("\n")[0] ?? message) : review(message)
    )
  )
})

/** Runs the command for a claimed issue, and stops it if the claim is lost. */
export const runJob = <R>(claimed: Issue, plan: Plan, folder: Effect.Effect<string, Refused | FileError, R>) =>
  Effect.gen(function* () {
    const position = yield* patiently(call("events.open", { kind: "issue", name: claimed.id }))
    const issue = yield* patiently(call("issues.show", { issue: claimed.id }))
    if (!isHeldBy(issue, position.caller_id)) return lost("It was taken back at once.")
    const attempt = Effect.flatMap(runChild(plan.command, issue), (exitCode) => settle(issue.id, exitCode, plan))
    return yield* Effect.raceFirst(
      Effect.flatMap(folder, (cwd) => Effect.updateService(attempt, Host, (host) => ({ ...host, cwd }))),
      Effect.map(holdUntilLost(issue.id, position, plan.lease_seconds), lost)
    )
  }).pipe(Effect.catchTag("NotFound", () => Effect.succeed(lost("It was deleted."))))

/** For a worker that is stopping. It may fail, if the command finished with the issue; failing that, the lease runs out. */
export const giveBack = (issue: Issue) => cleanUpWithin("5 seconds", call("work.release", { issue: issue.id }))
