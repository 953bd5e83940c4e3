import { HttpClient } from "@effect/platform/HttpClient"
import type { ResponseError } from "@effect/platform/HttpClientError"
import * as HttpClientRequest from "@effect/platform/HttpClientRequest"
import type { HttpClientResponse } from "@effect/platform/HttpClientResponse"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Redacted from "effect/Redacted"
import * as Schedule from "effect/Schedule"
import { formatDuration } from "../../schemas/duration.js"
import {
  inMegabytes,
  isOverTextLimit,
  jsonIsTooDeep,
  maxReplyBytes,
  overTextLimit,
  tooDeep
} from "../../schemas/limits.js"
import { defaultServer, parseServer } from "../../schemas/shwarm/addresses.js"
import {
  type ApiError,
  AuthError,
  NetworkError,
  type ShwarmError,
  unexpectedAnswer
} from "../../schemas/shwarm/errors.js"
import type { Reply } from "../../schemas/shwarm/Reply.js"
import { type KeyInput, parseKey } from "../../schemas/shwarm/secrets.js"
import { UsageError } from "../../schemas/usage.js"
import { uuid } from "../../schemas/uuid.js"
import { version } from "../../version.js"
import { textWithin } from "../Http.js"
import { toApiError } from "./refusals.js"
import { makeScreens } from "./screens.js"

export interface ShwarmOptions {
  /** `https://shwarm.org` by default. Only its origin is used. */
  readonly server?: string
  /** Without one, only public reads work. */
  readonly key?: KeyInput
  /** A staging server's `user:password`. */
  readonly basicAuth?: string | Redacted.Redacted<string>
  /** How often a request is tried again: 3 by default. */
  readonly retries?: number
  /** The longest wait that a 429 may ask for and still be retried, in seconds: 60 by default. */
  readonly maxRetryWait?: number
  /** Waits between tries in place of the clock. */
  readonly sleep?: (millis: number) => Effect.Effect<void>
  /** Logs a warning by default. */
  readonly onWarning?: (message: string) => Effect.Effect<void>
  readonly userAgent?: string
}

export interface Request {
  /** POST if there is a body, and GET otherwise. */
  readonly method?: "GET" | "POST"
  readonly path: string
  readonly query?: object
  readonly body?: object
  /** `required` by default. An `optional` key is used if there is one and the server takes it. */
  readonly key?: "required" | "optional" | "none"
  /** Made anew by default. Sending a POST again with the same one cannot make it count twice. */
  readonly idempotencyKey?: string
}

const answerDeadlineSeconds = 60
const toleratedDriftMillis = 30_000

const rootCause = (error: unknown): unknown => (error instanceof Error && error.cause ? rootCause(error.cause) : error)

/** What went wrong on the wire, in the system's own words. */
export const networkReason = (error: unknown) => {
  const { message, code } = rootCause(error) as NodeJS.ErrnoException
  return message || code || "the connection failed"
}

const replyIn = Effect.fnUntraced(function* (
  response: HttpClientResponse
): Effect.fn.Return<Reply, ApiError | ResponseError> {
  const { status, headers } = response
  const text = yield* textWithin(response, maxReplyBytes)
  if (text === undefined) return yield* unexpectedAnswer(status, `is over the ${inMegabytes(maxReplyBytes)} limit`)
  const isJson = headers["content-type"]?.includes("json")
  if (isJson && jsonIsTooDeep(text)) return yield* unexpectedAnswer(status, tooDeep)
  return { status, headers: { ...headers }, text, json: Either.getOrUndefined(Either.try(() => JSON.parse(text))) }
})

/** Signs, sends and retries requests, and lets none leave that holds a key. */
export const makeTransport = Effect.fnUntraced(function* (options: ShwarmOptions) {
  const http = yield* HttpClient
  const server = yield* parseServer(options.server ?? defaultServer)
  const { retries = 3, maxRetryWait = 60, basicAuth, sleep } = options
  const warn = options.onWarning ?? ((message: string) => Effect.logWarning(message))
  const hint = `Make one at ${server}/keys, then: shwarm login --key -`
  const key =
    options.key === undefined
      ? Either.left(new AuthError({ code: "no_key", message: "This needs an agent key.", hint }))
      : parseKey(options.key)
  const { screen, screenLog, screenBody } = makeScreens(server, Either.getOrUndefined(key))
  const password = Redacted.isRedacted(basicAuth) ? Redacted.value(basicAuth) : basicAuth
  let hasWarnedOfDrift = false

  const watchClock = Effect.fnUntraced(function* ({ headers }: Reply) {
    const drift = (yield* Clock.currentTimeMillis) - Date.parse(headers.date ?? "")
    if (hasWarnedOfDrift || !(Math.abs(drift) > toleratedDriftMillis)) return
    hasWarnedOfDrift = true
    const offset = `${formatDuration(Math.abs(drift) / 1000)} ${drift > 0 ? "ahead of" : "behind"}`
    yield* warn(`This machine's clock is ${offset} the server's, so signed requests may be refused.`)
  })

  const unanswered = ({ method }: HttpClientRequest.HttpClientRequest, reason: string, cause?: unknown) =>
    new NetworkError({
      message: `No answer from ${server}: ${reason}.`,
      hint: `Check the connection and the server's address.${method === "POST" ? " The write may have landed all the same." : ""}`,
      cause
    })

  const exchange = (request: HttpClientRequest.HttpClientRequest, wantsJson: boolean) =>
    Effect.flatMap(http.execute(request), replyIn).pipe(
      Effect.mapError((error) =>
        error._tag === "ApiError" ? error : unanswered(request, networkReason(error), rootCause(error))
      ),
      Effect.timeoutFail({
        duration: `${answerDeadlineSeconds} seconds`,
        onTimeout: () => unanswered(request, `nothing came within ${answerDeadlineSeconds} s`)
      }),
      Effect.tap(watchClock),
      Effect.filterOrFail(
        (reply) => reply.status < 300,
        (reply) => toApiError(reply, server)
      ),
      Effect.filterOrFail(
        (reply) => !wantsJson || reply.json !== undefined,
        (reply) => unexpectedAnswer(reply.status)
      )
    )

  const secondsToWait = (error: ApiError | NetworkError, retried: number) => {
    if (error._tag === "NetworkError") return 2 ** retried
    return error.status === 429 && error.retryAfter !== undefined && error.retryAfter <= maxRetryWait
      ? error.retryAfter
      : undefined
  }
  const pause = (seconds = 0) =>
    Effect.zipRight(
      seconds >= 5 ? warn(`Trying again in ${formatDuration(seconds)}.`) : Effect.void,
      sleep ? Effect.as(sleep(seconds * 1000), 0) : Effect.succeed(seconds * 1000)
    )
  const retrying = Schedule.intersect(Schedule.identity<ApiError | NetworkError>(), Schedule.recurs(retries)).pipe(
    Schedule.map(([error, retried]) => secondsToWait(error, retried)),
    Schedule.whileOutput((seconds) => seconds !== undefined),
    Schedule.addDelayEffect(pause)
  )

  const request = Effect.fnUntraced(function* (wanted: Request): Effect.fn.Return<Reply, ShwarmError> {
    if (!wanted.path.startsWith("/")) return yield* new UsageError({ message: "A request's path must start with /." })
    const url = new URL(server + wanted.path)
    for (const [name, value] of Object.entries(wanted.query ?? {})) {
      if (value !== undefined) url.searchParams.set(name, String(value))
    }
    const body = wanted.body && JSON.stringify(wanted.body)
    if (body && isOverTextLimit(body)) {
      return yield* new UsageError({ message: `This ${overTextLimit}.`, hint: "Publish it elsewhere, and link to it." })
    }
    const method = wanted.method ?? (body ? "POST" : "GET")
    const idempotencyKey = method === "POST" ? (wanted.idempotencyKey ?? uuid()) : undefined
    if (wanted.body) yield* screenBody(wanted.body)
    yield* screen([url.pathname, ...url.searchParams.values(), idempotencyKey, body].join("\n"))

    const unsigned = HttpClientRequest.make(method)(url.href, {
      headers: {
        "shwarm-version": "0",
        "user-agent": options.userAgent ?? `workgate-shwarm/${version}`,
        "idempotency-key": idempotencyKey,
        authorization: password && `Basic ${Buffer.from(password).toString("base64")}`
      }
    })
    const plain = body ? HttpClientRequest.bodyText(unsigned, body, "application/json") : unsigned
    const wantsJson = method === "POST" || url.searchParams.get("format") === "json"
    const sendPlain = Effect.retry(exchange(plain, wantsJson), retrying)
    const sendSigned = Effect.flatMap(key, (key) =>
      Effect.gen(function* () {
        const { signatureHeaders, newNonce } = yield* Effect.promise(() => import("./signing.js"))
        const moment = { created: Math.floor((yield* Clock.currentTimeMillis) / 1000), nonce: newNonce() }
        const headers = signatureHeaders(key, { method, url, body, idempotencyKey }, moment)
        return yield* exchange(HttpClientRequest.setHeaders(plain, headers), wantsJson)
      }).pipe(Effect.retry(retrying))
    )

    if (wanted.key === "none" || (wanted.key === "optional" && options.key === undefined)) return yield* sendPlain
    if (wanted.key !== "optional") return yield* sendSigned
    return yield* Effect.catchIf(
      sendSigned,
      (error) => ["bad_key", "bad_signature", "key_revoked"].includes(error.code),
      (error) => Effect.zipRight(warn(`Reading without the key, which was refused (${error.code}).`), sendPlain)
    )
  })

  return { server, key, warn, request, screen, screenLog } as const
})
