import * as Effect from "effect/Effect"
import { call } from "../Tracker.js"

const aboutRituals = ["ticket_rituals_pending", "intent_in_flight"]

/** Closes an issue, first running in this checkout the checks that are pending or that passed on other code. */
export const closeWithChecks = Effect.fnUntraced(function* (issue: string, attest?: Readonly<Record<string, string>>) {
  const close = (recheck?: true) => call("issues.move", { issue, status: "done", attest, recheck })
  const first = yield* Effect.either(close(true))
  if (first._tag === "Right") return first.right
  const recheck = first.left.code === "checks_passed_earlier"
  if (!recheck && !aboutRituals.includes(first.left.code)) return yield* first
  const { runClosingChecks } = yield* Effect.promise(() => import("./run.js"))
  const runs = yield* runClosingChecks(issue, { recheck })
  return recheck || runs.length > 0 ? yield* close() : yield* first
})
