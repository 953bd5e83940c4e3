import * as HttpIncomingMessage from "@effect/platform/HttpIncomingMessage"
import type { HttpServerRequest } from "@effect/platform/HttpServerRequest"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Predicate from "effect/Predicate"
import * as Redacted from "effect/Redacted"
import { Invalid, invalid } from "../schemas/chaotic/errors.js"
import { inMegabytes, maxNesting, maxRequestBytes } from "../schemas/limits.js"

export const credentialOf = ({ headers }: HttpServerRequest) => {
  const credential = headers.authorization?.match(/^Bearer +(\S+)$/i)?.[1]
  return credential === undefined ? undefined : Redacted.make(credential)
}

const nestsDeeperThan = (value: unknown, levels: number): boolean =>
  Predicate.isObject(value) &&
  (levels === 0 || Object.values(value).some((inner) => nestsDeeperThan(inner, levels - 1)))

const tooLarge = () =>
  new Invalid({ code: "too_large", message: `The request is over the ${inMegabytes(maxRequestBytes)} limit.` })
const badBody = (msg: string) => invalid([{ loc: ["body"], msg }])

/** The body as a JSON object. An empty one is `{}`. */
export const jsonBodyOf = Effect.fnUntraced(function* (request: HttpServerRequest) {
  if (Number(request.headers["content-length"]) > maxRequestBytes) return yield* tooLarge()
  const text = yield* request.text.pipe(
    HttpIncomingMessage.withMaxBodySize(Option.some(maxRequestBytes)),
    Effect.mapError(tooLarge)
  )
  const body = yield* Effect.try({
    try: (): unknown => JSON.parse(text || "{}") ?? {},
    catch: () => badBody("is not JSON")
  })
  if (!Predicate.isRecord(body)) return yield* badBody("must be a JSON object")
  return nestsDeeperThan(body, maxNesting) ? yield* badBody(`nests more than ${maxNesting} levels deep`) : body
})
