import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Schedule from "effect/Schedule"
import * as Stream from "effect/Stream"
import type { TrackerError } from "../../schemas/chaotic/errors.js"
import { type EventFilter, type EventScope, type EventTarget, maxWaitMillis } from "../../schemas/chaotic/events.js"
import { call } from "./Tracker.js"

export const isTransient = (error: TrackerError) => error._tag === "Unavailable" && error.transient === true

/** 1, 2, 4, 8, 16, 30, 30… seconds, each give or take a quarter. */
const backoff = Schedule.exponential("1 second").pipe(
  Schedule.union(Schedule.spaced("30 seconds")),
  Schedule.jitteredWith({ min: 0.75, max: 1.25 }),
  Schedule.delays
)

export interface Patience<R> {
  /** Told of each failure that will be retried, and of the pause before that. */
  readonly onRetry?: (error: TrackerError, pause: Duration.Duration) => Effect.Effect<void, never, R>
}

/** Retries for as long as the tracker is merely unreachable. */
export const outlastingOutages = <A, R, R2 = never>(
  effect: Effect.Effect<A, TrackerError, R>,
  { onRetry }: Patience<R2> = {}
) =>
  Effect.retry(
    effect,
    Schedule.intersect(backoff, Schedule.recurWhile(isTransient)).pipe(
      Schedule.tapOutput(([pause, error]) => (onRetry && isTransient(error) ? onRetry(error, pause) : Effect.void))
    )
  )

/** Gives the way to ask how long remains until a deadline. Setting the clock back does not put it off. */
export const countdownTo = Effect.fnUntraced(function* (deadline = Infinity) {
  const byTheClock = Effect.map(Clock.currentTimeMillis, (now) => deadline - now)
  const [allowed, start] = [yield* byTheClock, yield* Clock.currentTimeNanos]
  return Effect.zipWith(byTheClock, Clock.currentTimeNanos, (left, now) =>
    Math.min(left, Math.ceil(allowed - Number(now - start) / 1e6))
  )
})

export interface Position {
  readonly scope: EventScope
  readonly filter?: EventFilter
  readonly cursor: string
}

/**
 * Every event after a position, oldest first, as it is committed. With a `deadline` (in milliseconds on the clock),
 * the stream ends after one last look that is taken when the deadline has come, so nothing before it is missed.
 */
export const eventsAfter = <R = never>(
  position: Position,
  options: Patience<R> & { readonly deadline?: number } = {}
) =>
  Stream.unwrap(
    Effect.map(countdownTo(options.deadline), (timeLeft) => batchesAfter(position, timeLeft, options))
  ).pipe(Stream.flattenIterables)

const batchesAfter = <R>({ scope, filter, cursor }: Position, timeLeft: Effect.Effect<number>, options: Patience<R>) =>
  Stream.paginateEffect(cursor, (cursor) =>
    Effect.gen(function* () {
      const left = yield* timeLeft
      if (left <= 0) {
        const last = yield* call("events.next", { scope, filter, cursor, wait_ms: 0 }).pipe(
          Effect.catchIf(isTransient, () => Effect.succeed({ events: [], cursor, more: false }))
        )
        return [last.events, last.more ? Option.some(last.cursor) : Option.none()] as const
      }
      const next = yield* outlastingOutages(
        call("events.next", { scope, filter, cursor, wait_ms: maxWaitMillis }),
        options
      ).pipe(
        Effect.timeoutTo({
          duration: Duration.millis(left),
          onSuccess: (batch) => batch,
          onTimeout: () => ({ events: [], cursor })
        })
      )
      return [next.events, Option.some(next.cursor)] as const
    })
  )

/** The events of an issue, a project or a team from now on, or from just after `since`. */
export const events = (target: EventTarget) =>
  Stream.unwrap(Effect.map(outlastingOutages(call("events.open", target)), (position) => eventsAfter(position)))
