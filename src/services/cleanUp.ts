import type { DurationInput } from "effect/Duration"
import * as Effect from "effect/Effect"

/** Tries a finalizer's work for a limited time, and never fails. */
export const cleanUpWithin = <A, E, R>(limit: DurationInput, work: Effect.Effect<A, E, R>) =>
  Effect.interruptible(work).pipe(
    Effect.timeout(limit),
    Effect.ignore,
    // Its own fiber, because a timeout cannot run in one that is being interrupted.
    Effect.forkDaemon,
    Effect.flatMap((fiber) => fiber.await),
    Effect.asVoid
  )
