import { isIP } from "node:net"
import type { Headers } from "@effect/platform/Headers"
import type { HttpServerRequest } from "@effect/platform/HttpServerRequest"
import { toIncomingMessage } from "@effect/platform-node/NodeHttpServerRequest"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Predicate from "effect/Predicate"
import * as Redacted from "effect/Redacted"
import * as Stream from "effect/Stream"
import { type Invalid, invalid, requestTooLarge } from "../schemas/chaotic/errors.js"
import { jsonIsTooDeep, maxRequestBytes, tooDeep } from "../schemas/limits.js"

export const credentialOf = ({ headers }: { readonly headers: { readonly authorization?: string } | Headers }) => {
  const credential = headers.authorization?.match(/^Bearer +(\S+)$/i)?.[1]
  return credential === undefined ? undefined : Redacted.make(credential)
}

export const addressOf = ({ remoteAddress }: HttpServerRequest) => Option.getOrUndefined(remoteAddress)

/** Only the last entry is the proxy's own word; the client can write the others. */
export const asSeenByProxy = (request: HttpServerRequest) => {
  const remoteAddress = request.headers["x-forwarded-for"]?.split(",").at(-1)?.trim() ?? ""
  return isIP(remoteAddress) ? request.modify({ remoteAddress }) : request
}

const badBody = (msg: string) => invalid([{ loc: ["body"], msg }])
const cutShort = () => badBody("was cut short")

// Past a limit, `request.text` and `request.stream` drop the connection, and a client that is still sending never
// learns why. Here the rest of the body is thrown away as it comes, for as long as Node's request timeout allows.

export const bytesOf = (request: HttpServerRequest) => {
  const body = toIncomingMessage(request)
  return Stream.fromAsyncIterable<Uint8Array, Invalid>(body.iterator({ destroyOnReturn: false }), cutShort).pipe(
    Stream.ensuring(Effect.sync(() => body.resume()))
  )
}

const textOf = (request: HttpServerRequest) =>
  Effect.async<string, Invalid>((resume) => {
    if (Number(request.headers["content-length"]) > maxRequestBytes) return resume(requestTooLarge())
    const chunks: Array<Buffer> = []
    let size = 0
    toIncomingMessage(request)
      .on("data", (chunk: Buffer) => {
        size += chunk.length
        if (size > maxRequestBytes) resume(requestTooLarge())
        else chunks.push(chunk)
      })
      .on("end", () => resume(Effect.succeed(Buffer.concat(chunks).toString())))
      .on("error", () => resume(cutShort()))
  })

/** The body, if it is safe to parse as JSON. */
export const jsonTextOf = (request: HttpServerRequest) =>
  Effect.filterOrFail(
    textOf(request),
    (text) => !jsonIsTooDeep(text),
    () => badBody(tooDeep)
  )

/** The body as a JSON object. An empty one is `{}`. */
export const jsonBodyOf = Effect.fnUntraced(function* (request: HttpServerRequest) {
  const text = yield* jsonTextOf(request)
  const body = yield* Effect.try({
    try: (): unknown => JSON.parse(text || "{}") ?? {},
    catch: () => badBody("is not JSON")
  })
  return Predicate.isRecord(body) ? body : yield* badBody("must be a JSON object")
})
