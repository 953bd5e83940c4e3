import * as Data from "effect/Data"
import type { UsageError } from "../usage.js"

export interface ErrorBody {
  readonly error: string
  readonly message: string
  readonly [detail: string]: unknown
}

/** The server refused a request. Branch on `code` and the details in `body`: the message may change. */
export class ApiError extends Data.TaggedError("ApiError")<{
  readonly status: number
  readonly body: ErrorBody
  /** Seconds to wait, on a 429. */
  readonly retryAfter?: number
  readonly hint?: string
}> {
  get code() {
    return this.body.error
  }
  override get message() {
    return this.body.message
  }
}

/** What the server would have answered, found out before anything was sent or run. */
export class LocalRefusal extends ApiError {
  constructor(status: number, body: ErrorBody, hint?: string) {
    super({ status, body, hint })
  }
}

/** No whole answer came, so a write may or may not have landed. */
export class NetworkError extends Data.TaggedError("NetworkError")<{
  readonly message: string
  readonly hint?: string
  readonly cause?: unknown
}> {
  readonly code = "network_error"
}

/** There is no key, or what was given is not one. */
export class AuthError extends Data.TaggedError("AuthError")<{
  readonly code: "no_key" | "bad_key"
  readonly message: string
  readonly hint?: string
}> {}

/** The client chose not to go on. */
export class Stopped extends Data.TaggedError("Stopped")<{
  readonly code: "declined" | "interrupted" | "key_in_log" | "key_in_text" | "log_needs_link"
  readonly message: string
  readonly hint?: string
}> {}

export type ShwarmError = ApiError | NetworkError | AuthError | UsageError | Stopped

/** A failure in the form of the API's error bodies. */
export const errorBody = (error: ShwarmError): ErrorBody =>
  error._tag === "ApiError"
    ? error.body
    : { error: error.code ?? "usage", message: [error.message, error.hint].filter(Boolean).join(" ") }

/** A success that is not the API's, such as a proxy's sign-in page. */
export const unexpectedAnswer = (status: number, fault = "is not in a form that this version of shwarm knows") =>
  new ApiError({
    status,
    body: {
      error: "unexpected_answer",
      message: `The server's answer ${fault}.`
    },
    hint: "Check the server's address, then look for a newer version."
  })
