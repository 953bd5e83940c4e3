import * as Effect from "effect/Effect"
import { Forbidden, type TrackerError } from "../../schemas/chaotic/errors.js"
import type { Call } from "../../services/chaotic/Tracker.js"

// Where the original's status for something missing is not the one that our operation gives.

export type Failure = (
  error: TrackerError,
  input: Readonly<Record<string, unknown>>,
  call: Call
) => Effect.Effect<never, TrackerError>

const ifMissing = (lookup: Effect.Effect<unknown, TrackerError>, error: TrackerError, instead?: TrackerError) =>
  Effect.matchEffect(lookup, {
    onSuccess: () => Effect.fail(error),
    onFailure: (cause) => Effect.fail(cause._tag === "NotFound" ? (instead ?? cause) : error)
  })

/** On most routes, a team that does not exist is one more team that the caller is not in. */
export const hideUnknownTeam: Failure = (error, { team }, call) =>
  error._tag === "NotFound" && typeof team === "string"
    ? ifMissing(
        call("teams.get", { team }),
        error,
        new Forbidden({ code: "forbidden", message: "You are not in that team." })
      )
    : error

export const tellsOfUnknownTeam = { failure: ((error) => error) satisfies Failure }

/** A route that adds or removes one label addresses it, so a missing one is 404. Another team's stays 400. */
export const addressesLabel = {
  failure: ((error, { add_labels, remove_labels }, call) =>
    error._tag === "Refused" && error.code === "not_found"
      ? ifMissing(call("labels.get", { label: String(add_labels ?? remove_labels) }), error)
      : error) satisfies Failure
}
