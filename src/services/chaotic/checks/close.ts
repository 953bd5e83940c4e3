import * as Effect from "effect/Effect"
import { call } from "../Tracker.js"

const aboutRituals = ["ticket_rituals_pending", "intent_in_flight"]

/** Closes an issue, running its pending checks in this checkout if they are what stands in the way. */
export const closeWithChecks = Effect.fnUntraced(function* (issue: string, attest?: Readonly<Record<string, string>>) {
  const close = call("issues.move", { issue, status: "done", attest })
  const first = yield* Effect.either(close)
  if (first._tag === "Right" || !aboutRituals.includes(first.left.code)) return yield* first
  const { runPendingChecks } = yield* Effect.promise(() => import("./run.js"))
  return (yield* runPendingChecks(issue)).length > 0 ? yield* close : yield* first
})
