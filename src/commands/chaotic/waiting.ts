import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type { TrackerError } from "../../schemas/chaotic/errors.js"
import { formatDuration } from "../../schemas/duration.js"
import { block, dim } from "../../schemas/view.js"
import { note } from "../../services/Output.js"
import { Flag } from "../kernel/Param.js"

// What the commands that wait have in common.

export const timedOut = 124

export const timeoutFlag = Flag.duration("--timeout", `Give up after this long, with exit ${timedOut}`)

export const patience = {
  onRetry: ({ message }: TrackerError, pause: Duration.Duration) =>
    note(dim(`${message} Trying again in ${formatDuration(Duration.toSeconds(pause))}.`))
}

export const noteRefusal = (refusal: TrackerError | undefined) =>
  note(refusal && [block(refusal.message), refusal.hint?.split("\n").map(dim)])

export const noteWaitForWork = (refusal: TrackerError | undefined) =>
  Effect.zipRight(noteRefusal(refusal), note(dim("Waiting for work.")))
