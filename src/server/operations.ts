import * as HttpRouter from "@effect/platform/HttpRouter"
import { HttpServerRequest } from "@effect/platform/HttpServerRequest"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import type { Engine } from "../engine/Engine.js"
import { invalid, Unavailable } from "../schemas/chaotic/errors.js"
import { Name, optional, Ref, shortText } from "../schemas/chaotic/fields.js"
import { faultsOf } from "../schemas/chaotic/operation.js"
import { operationsPath } from "../schemas/chaotic/wire.js"
import { reply } from "./replies.js"
import { addressOf, credentialOf, jsonBodyOf } from "./request.js"

// Decoding keeps only these keys, so that no request can claim what a local session may.
export const Envelope = Schema.Struct({
  input: optional(Schema.Unknown),
  idempotency_key: optional(Schema.String),
  session: optional(
    Schema.Struct({
      agent: optional(Schema.Struct({ name: Name, worktree: optional(shortText(1000)) })),
      interactive: optional(Schema.Boolean),
      team: optional(Ref),
      project: optional(Ref),
      soleProject: optional(Schema.Boolean)
    })
  )
})

const decodeEnvelope = Schema.decodeUnknown(Envelope)

const stopped = () => new Unavailable({ code: "stopping", message: "The server is stopping.", transient: true })

/** Serves every operation of the contract, each as one request. */
export const operationsRoute = (engine: Engine, stopping: Effect.Effect<void>) =>
  HttpRouter.makeRoute(
    "POST",
    `/api${operationsPath}/:name`,
    Effect.gen(function* () {
      const request = yield* HttpServerRequest
      const { name = "" } = yield* HttpRouter.params
      const body = yield* Effect.mapError(decodeEnvelope(yield* jsonBodyOf(request)), ({ issue }) =>
        invalid(faultsOf(issue))
      )
      const session = { ...body.session, credential: credentialOf(request), address: addressOf(request) }
      const call = engine.call(session, name, body.input ?? {}, { idempotencyKey: body.idempotency_key })
      // A parked waiter would hold up the stop. It comes back by itself, with its cursor.
      const isParked = Predicate.hasProperty(body.input, "wait_ms") && body.input.wait_ms !== 0
      return reply(200, yield* isParked ? Effect.raceFirst(call, Effect.flatMap(stopping, stopped)) : call)
    })
  )
