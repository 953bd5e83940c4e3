import { errorBody, type ShwarmError, Stopped } from "../../schemas/shwarm/errors.js"
import { withoutKeys } from "../../schemas/shwarm/secrets.js"
import type { KernelError } from "../../schemas/usage.js"
import { dim, line, styled } from "../../schemas/view.js"
import type { Failure } from "../kernel/Program.js"

const exitCodeOfStatus: Readonly<Record<number, number>> = { 400: 2, 413: 2, 401: 3, 403: 3, 409: 4, 422: 4, 429: 5 }

const exitCodeOf = (error: ShwarmError) => {
  if (error._tag === "ApiError") return exitCodeOfStatus[error.status] ?? 1
  return error._tag === "UsageError" ? 2 : error._tag === "AuthError" ? 3 : 1
}

const describe = (
  error: ShwarmError | KernelError
): { exitCode: number; body: object; message: string; hint?: string } => {
  switch (error._tag) {
    case "Declined":
    case "Unanswered":
      return describe(new Stopped({ code: "declined", message: "Stopped without a yes. Nothing was posted." }))
    case "Signalled":
      return describe(new Stopped({ code: "interrupted", message: `Stopped by ${error.signal}.` }))
    case "FileError":
      return { ...error, message: error.message, exitCode: 1, body: { error: "file_error", message: error.message } }
    case "Unexpected":
      return { exitCode: 1, message: error.message, body: { error: "unexpected", message: error.message } }
    default: {
      const message = error._tag === "ApiError" ? `${error.message} (${error.code})` : error.message
      return { exitCode: exitCodeOf(error), body: errorBody(error), message, hint: error.hint }
    }
  }
}

/** Messages quote what was typed, and a key gets pasted in the wrong place, so every one is redacted. */
export const failure = (error: ShwarmError | KernelError): Failure => {
  const { exitCode, body, message, hint } = describe(error)
  return {
    exitCode,
    json: JSON.parse(withoutKeys(JSON.stringify(body))),
    text: [line(styled("red", "Error: "), withoutKeys(message)), hint ? dim(withoutKeys(hint)) : undefined]
  }
}
