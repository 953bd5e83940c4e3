import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { isUnselected } from "../../../schemas/chaotic/errors.js"
import type { Event, EventTarget } from "../../../schemas/chaotic/events.js"
import { typeWords } from "../../../schemas/chaotic/eventTypes.js"
import { formatDuration } from "../../../schemas/duration.js"
import { UsageError } from "../../../schemas/usage.js"
import { bold, dim, line } from "../../../schemas/view.js"
import { graceMillis, watch } from "../../../services/chaotic/watch.js"
import { harmlessJson } from "../../../services/draw.js"
import { note, Output } from "../../../services/Output.js"
import type { Values } from "../../kernel/Command.js"
import { Flag } from "../../kernel/Param.js"
import { subjectOf, whatHappened } from "../eventView.js"
import { statusFlag } from "../issue/params.js"
import { patience, timedOut, timeoutFlag } from "../waiting.js"
import { isAcceptedBy } from "./predicate.js"

export const waitFlags = {
  types: Flag.choice("-t, --type", "Wake only for these events", typeWords).list(),
  includeSelf: Flag.boolean("--include-self", "Wake for your own events too"),
  timeout: timeoutFlag,
  until: Flag.text("--until", "Wake only if this shell command, given the event on stdin, exits 0"),
  since: Flag.text("--since", "Start just after the event with this cursor, instead of now"),
  follow: Flag.boolean("--follow", "Keep going, and print each event as one line of JSON")
}

/** For the forms that cover many things. An issue is judged as the event left it. */
export const filterFlags = {
  status: statusFlag("--status", "Only events that leave an issue in one of these statuses").list(),
  assignee: Flag.text("--assignee", "Only events on this assignee's issues: me, a name, or unassigned"),
  author: Flag.text("--author", "Only events that this person or agent caused"),
  label: Flag.text("-l, --label", "Only events on things with all of these labels").list(),
  sprint: Flag.text("--sprint", "Only events on things in this sprint")
}

type WaitFlags = Values<typeof waitFlags> & Partial<Values<typeof filterFlags>>

/** Prints the target's first event that passes the filters, or each of them, and succeeds with the exit code. */
export const wait = Effect.fnUntraced(function* (target: EventTarget, flags: WaitFlags) {
  const { types, includeSelf, timeout, until, since, follow, ...filters } = flags
  const output = yield* Output
  const timeoutMillis = (timeout ?? Infinity) * 1000
  const deadline = (yield* Clock.currentTimeMillis) + timeoutMillis
  const accepts = until ? (event: Event) => isAcceptedBy(until, harmlessJson(event)) : undefined
  let progress: { readonly cursor: string; readonly ownEvents: number } | undefined
  let isOver = false

  const print = (event: Event) =>
    output.isJson || follow
      ? output.jsonLine(event)
      : output.print([
          line(bold(subjectOf(event) ?? ""), ` ${event.user_name ?? "someone"}: ${whatHappened(event)}`),
          dim(`Resume with --since ${event.cursor}`)
        ])

  yield* Effect.gen(function* () {
    const watching = yield* watch(
      { ...target, ...filters, since },
      // Whoever names themselves as the author wants their own events.
      { ...patience, types, includeSelf: includeSelf || filters.author !== undefined, deadline, accepts }
    ).pipe(Effect.catchIf(isUnselected, ({ message, hint, code }) => new UsageError({ message, hint, code })))
    progress = watching.progress
    yield* note(dim(`Waiting for an event on ${watching.label}, since ${progress.cursor}.`))
    yield* Stream.runForEachWhile(watching.events, (event) =>
      Effect.map(Effect.uninterruptible(print(event)), (isRead) => {
        isOver = !follow || !isRead || watching.endsTarget(event)
        return !isOver
      })
    )
  }).pipe(Effect.timeoutOption(timeoutMillis + graceMillis))
  if (isOver) return 0

  const ownEvents = progress?.ownEvents ?? 0
  const outcome = progress === undefined ? " without reaching the tracker" : follow ? "" : " with no matching event"
  yield* note([
    `Timed out after ${formatDuration(timeout ?? 0)}${outcome}.`,
    ownEvents > 0 && `Skipped ${ownEvents} of your own events; add --include-self to wake for those.`,
    progress && `Resume with --since ${progress.cursor}`
  ])
  return timedOut
})
