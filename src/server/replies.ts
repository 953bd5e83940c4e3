import * as HttpServerResponse from "@effect/platform/HttpServerResponse"
import { httpStatusOf, NotFound, type TrackerError } from "../schemas/chaotic/errors.js"
import { serverHeader } from "../schemas/chaotic/wire.js"
import { version } from "../version.js"

const headers = { [serverHeader]: version, "cache-control": "no-store", "x-content-type-options": "nosniff" }

const challenging = { ...headers, "www-authenticate": "Bearer" }

export const reply = (status: number, body: unknown) =>
  status === 204 || body === undefined
    ? HttpServerResponse.empty({ status, headers })
    : HttpServerResponse.unsafeJson(body, { status, headers: status === 401 ? challenging : headers })

/** What the original's clients read. */
const detailOf = ({ _tag, code, message, details }: TrackerError) => {
  if (_tag === "Conflict") return { error_code: code, message, ...details }
  return (_tag === "Invalid" && details?.fields) || message
}

/** One body serves both kinds of client: the original's read `detail`, and ours the rest. */
export const errorReply = (error: TrackerError) => {
  const { _tag: tag, code, message, hint, details } = error
  const transient = tag === "Unavailable" ? error.transient : undefined
  const status = code === "too_large" ? 413 : code === "too_many_attempts" ? 429 : httpStatusOf[tag]
  const response = reply(status, { detail: detailOf(error), tag, code, message, hint, details, transient })
  if (status === 429) return HttpServerResponse.setHeader(response, "retry-after", String(details?.retry_after))
  return response
}

export const noRoute = () => new NotFound({ code: "no_route", message: "Not Found" })
