import * as Data from "effect/Data"

/** The command line or its input cannot be used as given. Both commands exit 2. */
export class UsageError extends Data.TaggedError("UsageError")<{
  readonly message: string
  readonly hint?: string
  readonly code?: string
}> {}

/** A file or folder could not be read or written. */
export class FileError extends Data.TaggedError("FileError")<{
  readonly message: string
  readonly path: string
  readonly hint?: string
}> {}

/** The person answered no to a confirmation, so nothing was done. */
export class Declined extends Data.TaggedError("Declined") {}

/** A prompt was left without an answer, by Ctrl-C or the end of input. */
export class Unanswered extends Data.TaggedError("Unanswered")<{
  readonly message: string
  readonly hint?: string
}> {}

/** The process was asked to stop. */
export class Signalled extends Data.TaggedError("Signalled")<{ readonly signal: NodeJS.Signals }> {}

/** A bug: something failed that no error type accounts for. */
export class Unexpected extends Data.TaggedError("Unexpected")<{ readonly message: string }> {}

/** The failures that any command of either program can end with. */
export type KernelError = UsageError | FileError | Declined | Unanswered | Signalled | Unexpected
