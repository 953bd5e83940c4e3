import { HttpClient } from "@effect/platform/HttpClient"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as ParseResult from "effect/ParseResult"
import * as Predicate from "effect/Predicate"
import * as Schedule from "effect/Schedule"
import { operationNamed } from "../../schemas/chaotic/contract.js"
import { type Problem, type TrackerError, trackerErrors } from "../../schemas/chaotic/errors.js"
import { faultsOf, type Operation } from "../../schemas/chaotic/operation.js"
import type { CallOptions, Session } from "../../schemas/chaotic/session.js"
import { operationsPath, serverHeader } from "../../schemas/chaotic/wire.js"
import { onFirstUse } from "../../schemas/onFirstUse.js"
import { uuid } from "../../schemas/uuid.js"
import { type Answer, badReply, exchange, isOutage, outage } from "./exchange.js"
import type { AgentKeys } from "./original/actAsAgent.js"
import { makeTracker, Tracker } from "./Tracker.js"

export interface RemoteOptions {
  /** The API's URL, which ends in `/api`. */
  readonly url: string
  readonly session: Session
  /** Keeps the keys that acting as an agent takes on the original's server. Without it, each layer makes a new one. */
  readonly agentKeys?: AgentKeys
}

export const errorFrom = (url: string, { status, body }: Answer): TrackerError => {
  const isOurs = Predicate.isRecord(body) && typeof body.code === "string" && typeof body.message === "string"
  if (!isOurs) return isOutage(status) ? outage(url, status) : badReply(url, `status ${status}`)
  const { tag, ...problem } = body as unknown as Problem & { readonly tag: TrackerError["_tag"] }
  if (problem.code === "no_route") return badReply(url, `status ${status}`)
  // A newer server may have kinds of error that we do not.
  return new trackerErrors[Object.hasOwn(trackerErrors, tag) ? tag : "Refused"](problem)
}

/** The tracker at a URL. Its first answer tells whether it is our server or the original's. */
export const makeRemote = Effect.fnUntraced(function* (options: RemoteOptions) {
  const client = yield* HttpClient
  const { url } = options
  const { credential, ...session } = options.session
  let isOriginal = false

  const original = yield* onFirstUse(
    Effect.map(
      Effect.promise(() => import("./original/adapter.js")),
      ({ makeAdapter }) => makeAdapter(client, options)
    )
  )

  const ask = (name: string, operation: Operation, input: unknown, call?: CallOptions) => {
    const isKeyed = operation.kind === "write" && !operation.returnsSecret
    const idempotency_key = isKeyed ? (call?.idempotencyKey ?? uuid()) : undefined
    const request = exchange(client, url, {
      method: "POST",
      path: `${operationsPath}/${name}`,
      credential,
      body: { input, session, idempotency_key },
      heldMillis: Predicate.hasProperty(input, "wait_ms") ? Number(input.wait_ms) : 0
    })
    // A lost reply is asked for again only where that cannot do the work twice.
    const isLost = (error: TrackerError) => error.code === "network_error"
    return isKeyed || operation.kind === "read"
      ? Effect.catchIf(request, isLost, () =>
          Effect.retry(request, { while: isLost, schedule: Schedule.fromDelays(100, 300) })
        )
      : request
  }

  const perform = Effect.fnUntraced(function* (name: string, operation: Operation, input: unknown, call?: CallOptions) {
    if (!isOriginal) {
      const answer = yield* ask(name, operation, input, call)
      if (serverHeader in answer.headers) return answer.status === 200 ? answer.body : yield* errorFrom(url, answer)
      if (isOutage(answer.status)) return yield* outage(url, answer.status)
      if (answer.status >= 300 && answer.status < 400 && answer.headers.location) {
        return yield* badReply(url, `it redirects to ${answer.headers.location.slice(0, 200)}, which is not followed`)
      }
      isOriginal = true
    }
    // The adapter takes replies on trust, so one of the wrong shape makes it throw.
    return yield* (yield* original)(name, operation, input, call).pipe(
      Effect.catchSomeDefect((defect) =>
        defect instanceof TypeError
          ? Option.some(badReply(url, `a reply has the wrong shape (${defect.message})`))
          : Option.none()
      )
    )
  })

  return makeTracker(
    Effect.fnUntraced(function* (name, input, call) {
      const operation = yield* operationNamed(name)
      const output = yield* perform(name, operation, input, call)
      const checked = ParseResult.validateEither(operation.output())(output)
      if (Either.isRight(checked)) return output
      const [fault] = faultsOf(checked.left)
      return yield* badReply(url, `${fault?.loc.join(".") || "the reply"}: ${fault?.msg}`)
    })
  )
})

export const layerRemote = (options: RemoteOptions) => Layer.effect(Tracker, makeRemote(options))
