import * as HttpRouter from "@effect/platform/HttpRouter"
import { HttpServerRequest } from "@effect/platform/HttpServerRequest"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Engine } from "../engine/Engine.js"
import { invalid } from "../schemas/chaotic/errors.js"
import { Name, optional, Ref, shortText } from "../schemas/chaotic/fields.js"
import { faultsOf } from "../schemas/chaotic/operation.js"
import { operationsPath } from "../schemas/chaotic/wire.js"
import { reply } from "./replies.js"
import { credentialOf, jsonBodyOf } from "./request.js"

// Decoding keeps only these keys, so that no request can claim what a local session may.
const decodeEnvelope = Schema.decodeUnknown(
  Schema.Struct({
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
)

/** Serves every operation of the contract, each as one request. */
export const operationsRoute = (engine: Engine) =>
  HttpRouter.makeRoute(
    "POST",
    `/api${operationsPath}/:name`,
    Effect.gen(function* () {
      const request = yield* HttpServerRequest
      const { name = "" } = yield* HttpRouter.params
      const body = yield* Effect.mapError(decodeEnvelope(yield* jsonBodyOf(request)), ({ issue }) =>
        invalid(faultsOf(issue))
      )
      const session = { ...body.session, credential: credentialOf(request) }
      return reply(200, yield* engine.call(session, name, body.input ?? {}, { idempotencyKey: body.idempotency_key }))
    })
  )
