import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Option from "effect/Option"
import * as TestClock from "effect/TestClock"

const nextTurn = Effect.async<void>((resume) => void setImmediate(() => resume(Effect.void)))

/** Lets real I/O run until the condition holds, without moving the `TestClock`. */
export const until = (condition: Effect.Effect<boolean>) =>
  Effect.repeat(Effect.zipRight(nextTurn, condition), { until: Boolean })

/** Until some fiber is asleep on the `TestClock` and due to wake at this time. */
export const untilSleeping = (millis: number) =>
  until(Effect.map(TestClock.sleeps(), (times) => [...times].includes(millis)))

/** Joins a fiber while time creeps on, since I/O that was under way during a jump of the clock sets its timer after it. */
export const joinAsTimePasses = (fiber) =>
  until(Effect.zipRight(TestClock.adjust("1 millis"), Effect.map(Fiber.poll(fiber), Option.isSome))).pipe(
    Effect.zipRight(Fiber.join(fiber))
  )
