import { isIP } from "node:net"
import type { Headers } from "@effect/platform/Headers"
import type { HttpServerRequest } from "@effect/platform/HttpServerRequest"
import { toIncomingMessage } from "@effect/platform-node/NodeHttpServerRequest"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Predicate from "effect/Predicate"
import * as Redacted from "effect/Redacted"
import { Invalid, invalid } from "../schemas/chaotic/errors.js"
import { inMegabytes, maxNesting, maxRequestBytes, nestsDeeperThan } from "../schemas/limits.js"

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

const tooLarge = () =>
  new Invalid({ code: "too_large", message: `The request is over the ${inMegabytes(maxRequestBytes)} limit.` })
const badBody = (msg: string) => invalid([{ loc: ["body"], msg }])

/** `request.text` drops the connection at its limit, so the client would never learn why. */
export const textOf = (request: HttpServerRequest) =>
  Effect.async<string, Invalid>((resume) => {
    if (Number(request.headers["content-length"]) > maxRequestBytes) return resume(tooLarge())
    const chunks: Array<Buffer> = []
    let size = 0
    toIncomingMessage(request)
      .on("data", (chunk: Buffer) => {
        size += chunk.length
        if (size > maxRequestBytes) resume(tooLarge())
        else chunks.push(chunk)
      })
      .on("end", () => resume(Effect.succeed(Buffer.concat(chunks).toString())))
      .on("error", () => resume(badBody("was cut short")))
  })

/** The body as a JSON object. An empty one is `{}`. */
export const jsonBodyOf = Effect.fnUntraced(function* (request: HttpServerRequest) {
  const text = yield* textOf(request)
  const body = yield* Effect.try({
    try: (): unknown => JSON.parse(text || "{}") ?? {},
    catch: () => badBody("is not JSON")
  })
  if (!Predicate.isRecord(body)) return yield* badBody("must be a JSON object")
  return nestsDeeperThan(body, maxNesting) ? yield* badBody(`nests more than ${maxNesting} levels deep`) : body
})
