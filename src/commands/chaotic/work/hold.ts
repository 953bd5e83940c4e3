import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import * as Stream from "effect/Stream"
import type { OutputOf } from "../../../schemas/chaotic/contract.js"
import type { TrackerError } from "../../../schemas/chaotic/errors.js"
import type { Event } from "../../../schemas/chaotic/events.js"
import { eventsAfter, isTransient, outlastingOutages } from "../../../services/chaotic/events.js"
import { call } from "../../../services/chaotic/Tracker.js"
import { patience } from "../waiting.js"

export const patiently = <A, R>(effect: Effect.Effect<A, TrackerError, R>) => outlastingOutages(effect, patience)

/**
 * Judges a held issue's events in turn, and tells how one took the issue away. What the holder's own child does takes
 * nothing, and nor does the close that it asked for, though that is logged under whoever let it through.
 */
const lossFinder = (holderId: string) => {
  let awaitsOwnClose = false
  return ({ activity_type, user_id, user_name, new_value }: Event) => {
    if (activity_type === "lease_expired") return "Its lease ran out."
    if (activity_type === "deleted") return "It was deleted."
    if (activity_type.startsWith("intent_")) awaitsOwnClose = activity_type === "intent_opened" && user_id === holderId
    if (user_id === holderId || (awaitsOwnClose && new_value === "done")) return undefined
    if (activity_type === "status_changed") return `${user_name} moved it to ${new_value}.`
    return activity_type === "assigned" || activity_type === "unassigned" ? `${user_name} reassigned it.` : undefined
  }
}

/** Renews a claim for as long as it is held, and succeeds with the reason once it is lost. */
export const holdUntilLost = Effect.fnUntraced(function* (
  issue: string,
  position: OutputOf<"events.open">,
  lease_seconds: number
) {
  const leaseMillis = lease_seconds * 1000
  const renew = Effect.retry(call("work.renew", { issue, lease_seconds }), {
    while: isTransient,
    schedule: Schedule.spaced(leaseMillis / 20)
  })

  const watching = eventsAfter(position).pipe(
    Stream.map(lossFinder(position.caller_id)),
    Stream.filter((loss) => loss !== undefined),
    Stream.runHead,
    Effect.flatten,
    Effect.catchTag("NoSuchElementException", Effect.die)
  )
  // With a third of the lease gone before each renewal, giving up after the other two thirds is giving up in time.
  const renewing = Effect.gen(function* () {
    while (true) {
      yield* Effect.sleep(leaseMillis / 3)
      const renewed = yield* Effect.timeoutOption(renew, (leaseMillis * 2) / 3)
      if (renewed._tag === "None") return "Its lease could not be renewed in time."
    }
  }).pipe(Effect.catchTag("NotFound", () => Effect.succeed("It was deleted.")))
  return yield* Effect.raceFirst(watching, renewing)
})
