import * as Effect from "effect/Effect"
import * as TestClock from "effect/TestClock"

const nextTurn = Effect.async<void>((resume) => void setImmediate(() => resume(Effect.void)))

/** Lets real I/O run until the condition holds, without moving the `TestClock`. */
export const until = (condition: Effect.Effect<boolean>) =>
  Effect.repeat(Effect.zipRight(nextTurn, condition), { until: Boolean })

/** Until some fiber is asleep on the `TestClock` and due to wake at this time. */
export const untilSleeping = (millis: number) =>
  until(Effect.map(TestClock.sleeps(), (times) => [...times].includes(millis)))
