import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import { isUnselected, NotFound, type TrackerError } from "../../../schemas/chaotic/errors.js"
import { blankEvent, type Event, type EventTarget } from "../../../schemas/chaotic/events.js"
import { formatDuration } from "../../../schemas/duration.js"
import { UsageError } from "../../../schemas/usage.js"
import { bold, dim, line } from "../../../schemas/view.js"
import { eventsAfter, outlastingOutages } from "../../../services/chaotic/events.js"
import { call } from "../../../services/chaotic/Tracker.js"
import { harmlessJson } from "../../../services/draw.js"
import { note, Output } from "../../../services/Output.js"
import type { Values } from "../../kernel/Command.js"
import { Flag } from "../../kernel/Param.js"
import { subjectOf, whatHappened } from "../eventView.js"
import { isAcceptedBy } from "./predicate.js"
import { isAnyType, isNamedBy, typeWords } from "./types.js"

export const waitFlags = {
  types: Flag.choice("-t, --type", "Wake only for these events", typeWords).list(),
  includeSelf: Flag.boolean("--include-self", "Wake for your own events too"),
  timeout: Flag.duration("--timeout", "Give up after this long, with exit 124"),
  until: Flag.text("--until", "Wake only if this shell command, given the event on stdin, exits 0")
}

const timedOut = 124

/** How long past the timeout the last look, and a predicate that is judging an event from before it, may take. */
const graceMillis = 2000

const patience = {
  onRetry: ({ message }: TrackerError, pause: Duration.Duration) =>
    note(dim(`${message} Trying again in ${formatDuration(Duration.toSeconds(pause))}.`))
}

/** Prints the target's first event that passes the filters, and succeeds with the exit code. */
export const wait = Effect.fnUntraced(function* (target: EventTarget, flags: Values<typeof waitFlags>) {
  const output = yield* Output
  const timeoutMillis = (flags.timeout ?? Infinity) * 1000
  const deadline = (yield* Clock.currentTimeMillis) + timeoutMillis
  let ownEvents = 0

  const firstEvent = Effect.gen(function* () {
    const { label, caller_id, ...position } = yield* outlastingOutages(call("events.open", target), patience).pipe(
      Effect.catchIf(isUnselected, ({ message, hint, code }) => new UsageError({ message, hint, code }))
    )
    yield* note(dim(`Waiting for an event on ${label}.`))

    const wakes = Effect.fnUntraced(function* (event: Event) {
      const endsTarget = event.activity_type === "deleted" && event.issue_id === position.scope.issue_id
      const isWanted = isNamedBy(flags.types, event.activity_type) || (isAnyType(flags.types) && !endsTarget)
      // A lease's expiry is logged under its holder, who did not cause it and most needs to hear of it.
      const isOwn = !flags.includeSelf && event.user_id === caller_id && event.activity_type !== "lease_expired"
      if (isWanted && isOwn) ownEvents++
      if (isWanted && !isOwn && (!flags.until || (yield* isAcceptedBy(flags.until, harmlessJson(event))))) return true
      return endsTarget ? yield* new NotFound({ code: "target_deleted", message: `${label} was deleted.` }) : false
    })

    return yield* eventsAfter(position, { ...patience, deadline }).pipe(
      Stream.map((event) => ({ ...blankEvent, ...event })),
      Stream.filterEffect(wakes),
      Stream.runHead
    )
  })

  const found = Option.flatten(yield* Effect.timeoutOption(firstEvent, timeoutMillis + graceMillis))
  if (Option.isSome(found)) {
    const event = found.value
    yield* output.isJson
      ? output.jsonLine(event)
      : output.print(line(bold(subjectOf(event) ?? ""), ` ${event.user_name ?? "someone"}: ${whatHappened(event)}`))
    return 0
  }
  yield* note([
    `Timed out after ${formatDuration(flags.timeout ?? 0)} with no matching event.`,
    ownEvents > 0 &&
      `Skipped ${ownEvents} of your own event${ownEvents > 1 ? "s" : ""}; add --include-self to wake for those.`
  ])
  return timedOut
})
