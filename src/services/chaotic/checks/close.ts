import * as Effect from "effect/Effect"
import type { InputOf } from "../../../schemas/chaotic/contract.js"
import { call } from "../Tracker.js"

/** What can close an issue, directly or by setting off a close that waits. */
export type Edit = "issues.move" | "issues.update" | "attestations.attest"

const aboutRituals = ["ticket_rituals_pending", "intent_in_flight"]

const loadChecks = Effect.promise(() => import("./run.js"))

const closes = (input: InputOf<Edit>) => "status" in input && input.status === "done"

const attests = (input: InputOf<Edit>) =>
  "ritual" in input || ("attest" in input && input.attest) || ("attest_all" in input && input.attest_all)

const firstTry = <N extends Edit>(name: N, input: InputOf<N> & InputOf<Edit>) =>
  Effect.either(call<N>(name, closes(input) || attests(input) ? { ...input, recheck: true } : input))

/** Before an edit that closes the issue, runs in this checkout the checks that are pending or passed on other code. */
export const editWithChecks = Effect.fnUntraced(function* <N extends Edit>(name: N, input: InputOf<N> & InputOf<Edit>) {
  const first = yield* firstTry(name, input)
  if (first._tag === "Right" || input.issue === undefined) return yield* first
  const recheck = first.left.code === "checks_passed_earlier"
  if (!recheck && !(closes(input) && aboutRituals.includes(first.left.code))) return yield* first
  const runs = yield* (yield* loadChecks).runClosingChecks(input.issue, { recheck })
  return recheck || runs.length > 0 ? yield* call<N>(name, input) : yield* first
})

/** The same edit for a client that sees the checkout but runs no command: where a pass is outdated, it is refused. */
export const editUnlessOutdated = Effect.fnUntraced(function* <N extends Edit>(
  name: N,
  input: InputOf<N> & InputOf<Edit>
) {
  const first = yield* firstTry(name, input)
  if (first._tag === "Right" || first.left.code !== "checks_passed_earlier" || input.issue === undefined) {
    return yield* first
  }
  const checks = (yield* loadChecks).closingChecksOf(input.issue, { recheck: true })
  const { outdated } = yield* Effect.catchTag(checks, "FileError", () => Effect.fail(first.left))
  return yield* outdated.length > 0 ? first : call<N>(name, input)
})
