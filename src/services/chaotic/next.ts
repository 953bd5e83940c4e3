import * as Effect from "effect/Effect"
import type { InputOf } from "../../schemas/chaotic/contract.js"
import type { TrackerError } from "../../schemas/chaotic/errors.js"
import { maxWaitMillis } from "../../schemas/chaotic/events.js"
import { countdownTo, isTransient, outlastingOutages, type Patience } from "./events.js"
import { call } from "./Tracker.js"

export type Wanted = InputOf<"work.next">

/** Whether there is ready work that a project's rules bar for now, and that someone else can set free. */
export const isBarred = ({ code }: TrackerError) =>
  ["estimate_required", "sprint_in_arrears", "sprint_in_limbo"].includes(code)

/** Ends when there may be something to claim, or after `millis` at most. */
export const whenWorkAppears = <R = never>(wanted: Wanted, millis: number, patience?: Patience<R>) =>
  outlastingOutages(call("work.awaitNext", { ...wanted, wait_ms: Math.min(millis, maxWaitMillis) }), patience).pipe(
    Effect.timeoutOption(millis),
    Effect.asVoid
  )

export interface NextOptions<R> extends Patience<R> {
  /** In milliseconds on the clock. */
  readonly deadline?: number
  /** Told when the wait begins, and again if its reason changes. There is no refusal when nothing is ready. */
  readonly onWait?: (refusal: TrackerError | undefined) => Effect.Effect<void, never, R>
}

/**
 * Claims the best ready issue, waiting for one if need be; null at the deadline. The deadline never cuts a claim
 * short, which would leave an issue held by a caller who does not know of it.
 */
export const waitForNext = Effect.fnUntraced(function* <R = never>(wanted: Wanted, options: NextOptions<R> = {}) {
  const { onWait } = options
  const timeLeft = yield* countdownTo(options.deadline)
  let told: string | undefined
  while (true) {
    const outcome = yield* Effect.either(call("work.next", wanted))
    if (outcome._tag === "Right" && outcome.right) return outcome.right
    const refusal = outcome._tag === "Left" ? outcome.left : undefined
    if (refusal && !isBarred(refusal) && !isTransient(refusal)) return yield* refusal
    const left = yield* timeLeft
    if (left <= 0) return null
    const reason = refusal?.code ?? "nothing ready"
    if (onWait && reason !== told) yield* onWait(refusal)
    told = reason
    if (refusal && isTransient(refusal)) yield* Effect.sleep(Math.min(left, 1000))
    yield* whenWorkAppears(wanted, left, options)
  }
})
