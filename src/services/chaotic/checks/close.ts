import * as Effect from "effect/Effect"
import type { InputOf } from "../../../schemas/chaotic/contract.js"
import { call } from "../Tracker.js"

type Edit = "issues.move" | "issues.update"

const aboutRituals = ["ticket_rituals_pending", "intent_in_flight"]

const loadChecks = Effect.promise(() => import("./run.js"))

/** Before an edit that closes the issue, runs in this checkout the checks that are pending or passed on other code. */
export const editWithChecks = Effect.fnUntraced(function* <N extends Edit>(name: N, input: InputOf<N> & InputOf<Edit>) {
  const edit = (recheck?: true) => call<Edit>(name, { ...input, recheck })
  if (input.status !== "done") return yield* edit()
  const first = yield* Effect.either(edit(true))
  if (first._tag === "Right") return first.right
  const recheck = first.left.code === "checks_passed_earlier"
  if (!recheck && !aboutRituals.includes(first.left.code)) return yield* first
  const runs = yield* (yield* loadChecks).runClosingChecks(input.issue, { recheck })
  return recheck || runs.length > 0 ? yield* edit() : yield* first
})

/** The same edit for a client that sees the checkout but runs no command: where a pass is outdated, it is refused. */
export const editUnlessOutdated = Effect.fnUntraced(function* <N extends Edit>(
  name: N,
  input: InputOf<N> & InputOf<Edit>
) {
  if (input.status !== "done") return yield* call<Edit>(name, input)
  const first = yield* Effect.either(call<Edit>(name, { ...input, recheck: true }))
  if (first._tag === "Right" || first.left.code !== "checks_passed_earlier") return yield* first
  const checks = (yield* loadChecks).closingChecksOf(input.issue, { recheck: true })
  const { outdated } = yield* Effect.catchTag(checks, "FileError", () => Effect.fail(first.left))
  return yield* outdated.length > 0 ? first : call<Edit>(name, input)
})
