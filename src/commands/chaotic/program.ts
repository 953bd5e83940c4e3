import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { TrackerError } from "../../schemas/chaotic/errors.js"
import type { KernelError } from "../../schemas/usage.js"
import { openSelected } from "../../services/chaotic/connect.js"
import { ProfileFlag, profileNamed } from "../../services/chaotic/settings/profiles.js"
import { Tracker } from "../../services/chaotic/Tracker.js"
import { Output } from "../../services/Output.js"
import { exitCodeOfSignal } from "../../services/Signals.js"
import type { Failure, Program } from "../kernel/Program.js"
import { failureView } from "./failureView.js"
import { globals, root } from "./index.js"

interface Told {
  readonly message: string
  readonly hint?: string
  readonly details?: Readonly<Record<string, unknown>>
}

/** A mistyped command line is repeated in its error, and may hold a key. */
const masked = (text: string) => text.replace(/(ck_[0-9a-f]{8})[0-9a-f]{8,}/gi, "$1…")

const failing = (exitCode: number, code: string, { hint, details, ...told }: Told & Partial<Error>): Failure => {
  const message = masked(told.message)
  return {
    exitCode,
    json: { error: message, code, hint, ...details },
    text: failureView("Error", message, hint)
  }
}

const failure = (error: TrackerError | KernelError): Failure => {
  const { message } = error
  switch (error._tag) {
    case "Declined":
      return { exitCode: 0, json: { done: false }, text: "Nothing was done." }
    case "Signalled":
      return failing(exitCodeOfSignal(error.signal), "interrupted", { message: `Interrupted by ${error.signal}.` })
    case "UsageError":
      return failing(2, error.code ?? "usage", { message, hint: error.hint })
    case "FileError":
      return failing(1, "file_error", { message, hint: error.hint })
    case "Unanswered":
      return failing(1, "aborted", { message, hint: error.hint })
    case "Unexpected":
      return failing(1, "internal", { message, hint: "This is a bug in workgate. Please report it." })
    default:
      return failing(1, error.code, { message, hint: error.hint, details: error.details })
  }
}

export const chaotic: Program<TrackerError, Tracker | ProfileFlag, typeof globals> = {
  name: "chaotic",
  root,
  globals,
  implyJson: globals,
  repeatedFlag: "last wins",
  layer: ({ profile: name, fields }) =>
    Layer.scopedContext(
      Effect.gen(function* () {
        if (name !== undefined) yield* profileNamed(name)
        const tracker = yield* Effect.provideService(openSelected(), ProfileFlag, { name })
        const services = Context.make(ProfileFlag, { name }).pipe(Context.add(Tracker, tracker))
        if (fields.length === 0) return services
        const { trimming } = yield* Effect.promise(() => import("./trim.js"))
        return Context.add(services, Output, trimming(yield* Output, fields))
      })
    ),
  failure
}
