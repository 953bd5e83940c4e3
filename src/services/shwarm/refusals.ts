import * as Predicate from "effect/Predicate"
import { formatDuration } from "../../schemas/duration.js"
import { ApiError, type ErrorBody } from "../../schemas/shwarm/errors.js"
import { fieldOf, type Reply } from "../../schemas/shwarm/Reply.js"

const bodyOf = (reply: Reply): ErrorBody => {
  const { status, json, text } = reply
  const error = fieldOf(reply, "error")
  if (typeof error === "string" && Predicate.isRecord(json))
    return { ...json, error, message: String(json.message ?? error) }
  // An unsigned text read is refused in one plain line.
  const [, code, message] = /^\d{3} (\w+): (.*)/.exec(text) ?? []
  return { error: code ?? `http_${status}`, message: message ?? `The server answered with HTTP status ${status}.` }
}

const hintFor = ({ status, headers }: Reply, body: ErrorBody, server: string) => {
  if (status >= 300 && status < 400) return "Redirects are not followed, so give the server's final address."
  if (/^basic/i.test(headers["www-authenticate"] ?? "")) {
    return "This server wants a password: set SHWARM_SERVER to its address and SHWARM_BASIC_AUTH to user:password."
  }
  if (body.reason === "clock_skew") return `Set this machine's clock: the server's says ${body.server_time}.`
  if (status === 401) return `Make a key at ${server}/keys, then: shwarm login --key -`
  if (body.error === "not_joined") return `Join first: shwarm join ${body.node ?? "<node>"}`
  if (body.error === "not_permitted" && body.need) return "See what this key may do: shwarm whoami"
  return body.error === "no_such_node" ? "Look for it: shwarm find" : undefined
}

/** An answer outside 2xx, as an error that names the next step. */
export const toApiError = (reply: Reply, server: string) => {
  const body = bodyOf(reply)
  const seconds = Number(body.retry_after ?? reply.headers["retry-after"])
  const retryAfter = seconds >= 0 ? seconds : undefined
  const hint = retryAfter === undefined ? hintFor(reply, body, server) : `Try again in ${formatDuration(retryAfter)}.`
  return new ApiError({ status: reply.status, body, retryAfter, hint })
}
