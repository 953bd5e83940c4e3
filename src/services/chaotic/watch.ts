import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { NotFound } from "../../schemas/chaotic/errors.js"
import { blankEvent, type Event, type EventTarget, endsScope } from "../../schemas/chaotic/events.js"
import { isAnyType, isNamedBy } from "../../schemas/chaotic/eventTypes.js"
import { eventsAfter, outlastingOutages, type Patience } from "./events.js"
import { call } from "./Tracker.js"

export interface WatchOptions<E, R, R2> extends Patience<R2> {
  /** The words of `await --type`. Any type by default. */
  readonly types?: ReadonlyArray<string>
  readonly includeSelf?: boolean
  /** In milliseconds on the clock. */
  readonly deadline?: number
  /** The last word on an event that has passed every other filter. */
  readonly accepts?: (event: Event) => Effect.Effect<boolean, E, R>
}

/** The events that a waiter asked for. They end with their target, in a failure unless its deletion was asked for. */
export const watch = Effect.fnUntraced(function* <E = never, R = never, R2 = never>(
  target: EventTarget,
  options: WatchOptions<E, R, R2> = {}
) {
  const { types = [], includeSelf, accepts } = options
  const { label, caller_id, ...position } = yield* outlastingOutages(call("events.open", { ...target, types }), options)
  const progress = { cursor: position.cursor, ownEvents: 0 }

  const endsTarget = (event: Event) => endsScope(position.scope, event)

  const wakes = Effect.fnUntraced(function* (event: Event) {
    const isWanted = isNamedBy(types, event.activity_type) || (isAnyType(types) && !endsTarget(event))
    // A lease's expiry is logged under its holder, who did not cause it and most needs to hear of it.
    const isOwn = !includeSelf && event.user_id === caller_id && event.activity_type !== "lease_expired"
    if (isWanted && isOwn) progress.ownEvents++
    const isAccepted = isWanted && !isOwn && (!accepts || (yield* accepts(event)))
    progress.cursor = event.cursor
    if (isAccepted || !endsTarget(event)) return isAccepted
    return yield* new NotFound({ code: "target_deleted", message: `${label} was deleted.` })
  })

  return {
    label,
    endsTarget,
    /** The cursor of the last event that was judged, and how many were passed over for being the caller's own. */
    progress: progress as Readonly<typeof progress>,
    events: eventsAfter(position, options).pipe(
      Stream.map((event) => ({ ...blankEvent, ...event })),
      Stream.filterEffect(wakes),
      Stream.takeUntil(endsTarget)
    )
  }
})

/** How long past a deadline the last look, and a filter that is judging an event from before it, may take. */
export const graceMillis = 2000
