import * as HttpRouter from "@effect/platform/HttpRouter"
import { HttpServerRequest } from "@effect/platform/HttpServerRequest"
import * as HttpServerResponse from "@effect/platform/HttpServerResponse"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import type { Engine } from "../engine/Engine.js"
import type { TrackerError } from "../schemas/chaotic/errors.js"
import { checkHostAndOrigin, corsHeaders, type GuardOptions } from "./guards.js"
import type { Log } from "./log.js"
import { mcpRoutes } from "./mcp.js"
import { openApiRoute } from "./openapi.js"
import { operationsRoute } from "./operations.js"
import { errorReply, noRoute, reply } from "./replies.js"
import { asSeenByProxy } from "./request.js"
import { requestLog } from "./requestLog.js"
import { restRoutes } from "./rest/index.js"
import { healthRoute, versionRoute } from "./status.js"
import { transferRoutes } from "./transfer.js"
import { webRouter } from "./web/routes.js"

export interface AppOptions extends GuardOptions {
  /** Take the client's address from `X-Forwarded-For`. */
  readonly trustProxy?: boolean
  readonly log: Log
}

/** `stopping` ends when the server starts to stop, and whatever is only waiting should end with it. */
export const makeApp = (engine: Engine, options: AppOptions, stopping: Effect.Effect<void>) => {
  const { log } = options
  const router = HttpRouter.fromIterable([
    operationsRoute(engine, stopping),
    healthRoute(engine),
    versionRoute(),
    openApiRoute(),
    ...mcpRoutes(engine),
    ...transferRoutes(engine),
    ...restRoutes.map((bind) => bind(engine))
  ]).pipe(HttpRouter.concat(webRouter))

  const answer = (request: HttpServerRequest) => {
    const logEnd = requestLog(log, request)
    const cors = corsHeaders(request.headers, options)
    const send = (response: HttpServerResponse.HttpServerResponse, error?: TrackerError) =>
      Effect.as(logEnd(response.status, error), cors ? HttpServerResponse.setHeaders(response, cors) : response)
    if (cors && request.method === "OPTIONS") return send(reply(204, undefined))

    return Effect.zipRight(checkHostAndOrigin(request.headers, options), router).pipe(
      Effect.catchTag("RouteNotFound", noRoute),
      Effect.matchEffect({ onSuccess: send, onFailure: (error) => send(errorReply(error), error) }),
      Effect.catchAllDefect((defect) =>
        Effect.zipRight(
          log("error", "defect", { error: Cause.pretty(Cause.die(defect)) }),
          send(reply(500, { detail: "Internal server error" }))
        )
      )
    )
  }

  const app = Effect.flatMap(HttpServerRequest, answer)
  return options.trustProxy ? Effect.updateService(app, HttpServerRequest, asSeenByProxy) : app
}
