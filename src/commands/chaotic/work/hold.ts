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

/** How the event took the issue from its holder, if it did. What the holder's own child does to it takes nothing. */
const lossIn = ({ activity_type, user_id, user_name, new_value }: Event, holderId: string) => {
  if (activity_type === "lease_expired") return "its lease ran out"
  if (activity_type === "deleted") return "it was deleted"
  if (user_id === holderId) return undefined
  if (activity_type === "status_changed") return `${user_name} moved it to ${new_value}`
  return activity_type === "assigned" || activity_type === "unassigned" ? `${user_name} reassigned it` : undefined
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
    Stream.map((event) => lossIn(event, position.caller_id)),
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
      if (renewed._tag === "None") return "its lease could not be renewed in time"
    }
  }).pipe(Effect.catchTag("NotFound", () => Effect.succeed("it was deleted")))
  return yield* Effect.raceFirst(watching, renewing)
})
