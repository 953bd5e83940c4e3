import type { HttpClient } from "@effect/platform/HttpClient"
import type { HttpClientError } from "@effect/platform/HttpClientError"
import * as HttpClientRequest from "@effect/platform/HttpClientRequest"
import type { HttpClientResponse } from "@effect/platform/HttpClientResponse"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Redacted from "effect/Redacted"
import { Invalid, mayHaveLanded, requestTooLarge, Unavailable } from "../../schemas/chaotic/errors.js"
import { serverHeader, shownUrl } from "../../schemas/chaotic/wire.js"
import { inMegabytes, maxReplyBytes, maxRequestBytes } from "../../schemas/limits.js"
import { textWithin } from "../Http.js"

export interface Outgoing {
  readonly method: "GET" | "POST" | "PATCH" | "DELETE"
  /** Follows the API's URL, already escaped. */
  readonly path: string
  readonly credential: Redacted.Redacted | undefined
  readonly headers?: Readonly<Record<string, string>>
  readonly body?: unknown
  /** How long the server may rightly hold the request. */
  readonly heldMillis?: number
}

export interface Answer {
  readonly status: number
  readonly headers: Readonly<Record<string, string>>
  /** Null when empty, and undefined when it is not JSON. */
  readonly body: unknown
}

const patienceMillis = 10_000
const neverConnected = new Set(["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "EHOSTUNREACH", "ENETUNREACH"])
const slowestUploadBytesPerMilli = 100

export const badReply = (url: string, detail: string) =>
  new Unavailable({
    code: "bad_reply",
    message: `${shownUrl(url)} did not answer as a tracker does: ${detail}.`,
    hint: "Check the URL, which ends in /api: chaotic config show"
  })

/** A status that says nothing about the request, only that the server cannot take it now. */
export const isOutage = (status: number) => status === 429 || (status >= 500 && status !== 501)

export const outage = (url: string, status: number) =>
  new Unavailable({
    code: "server_error",
    message: `${shownUrl(url)} answered with status ${status}.`,
    transient: true
  })

export const unreachable = (url: string, { cause, reason }: HttpClientError) => {
  const { code, message } = (cause ?? {}) as NodeJS.ErrnoException
  return new Unavailable({
    code: "network_error",
    message: `Cannot reach ${shownUrl(url)}: ${message || code || reason}.`,
    hint: neverConnected.has(code ?? "")
      ? "Check that the server is running. chaotic status says why this one is in use."
      : mayHaveLanded,
    transient: true
  })
}

/** The headers that carry a credential. */
export const bearer = (secret: Redacted.Redacted | undefined): Effect.Effect<Record<string, string>, Invalid> => {
  const credential = secret && Redacted.value(secret)
  if (credential === undefined) return Effect.succeed({})
  if (/^[!-~]+$/.test(credential)) return Effect.succeed({ authorization: `Bearer ${credential}` })
  const message = "The API key or token holds a space, a line break or another character that none has."
  return Effect.fail(new Invalid({ code: "bad_credential", message, hint: "Copy it again." }))
}

/** Near the longest string that Node can hold. */
const maxListBytes = 10 * maxReplyBytes

/** A whole list can be large, but then it is JSON whose length was stated, or our own server's. */
const limitOn = ({ headers }: HttpClientResponse) => {
  const isMeasured = Number(headers["content-length"]) <= maxListBytes && headers["content-type"]?.includes("json")
  return isMeasured || serverHeader in headers ? maxListBytes : maxReplyBytes
}

const answerIn = (url: string, response: HttpClientResponse) =>
  Effect.flatMap(textWithin(response, limitOn(response)), (text): Effect.Effect<Answer, Unavailable> => {
    if (text === undefined) return badReply(url, `its reply is over the ${inMegabytes(limitOn(response))} limit`)
    const body = Either.getOrUndefined(Either.try((): unknown => JSON.parse(text || "null")))
    return Effect.succeed({ status: response.status, headers: response.headers, body })
  })

/** One JSON request and its whole answer, whatever the status. */
export const exchange = Effect.fnUntraced(function* (client: HttpClient, url: string, outgoing: Outgoing) {
  const body = outgoing.body === undefined ? undefined : Buffer.from(JSON.stringify(outgoing.body))
  if (body && body.length > maxRequestBytes) {
    return yield* requestTooLarge()
  }
  const headers = { ...outgoing.headers, ...(yield* bearer(outgoing.credential)) }
  const request = HttpClientRequest.make(outgoing.method)(url + outgoing.path, { headers })
  const millis = patienceMillis + (outgoing.heldMillis ?? 0) + (body?.length ?? 0) / slowestUploadBytesPerMilli

  return yield* client
    .execute(body ? HttpClientRequest.bodyUint8Array(request, body, "application/json") : request)
    .pipe(
      Effect.flatMap((response) => answerIn(url, response)),
      Effect.mapError((error) => (error._tag === "Unavailable" ? error : unreachable(url, error))),
      Effect.timeoutFail({
        duration: millis,
        onTimeout: () =>
          new Unavailable({
            code: "timeout",
            message: `${shownUrl(url)} did not answer within ${Math.round(millis / 1000)} seconds.`,
            hint: mayHaveLanded,
            transient: true
          })
      })
    )
})
