import * as HttpRouter from "@effect/platform/HttpRouter"
import { HttpServerRequest } from "@effect/platform/HttpServerRequest"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import type { Engine } from "../engine/Engine.js"
import { NotFound } from "../schemas/chaotic/errors.js"
import { version } from "../version.js"
import { checkHostAndOrigin } from "./guards.js"
import { operationsRoute } from "./operations.js"
import { errorReply, reply } from "./replies.js"
import { restRoutes } from "./rest/index.js"

export interface AppOptions {
  /** Host names to answer to, besides `localhost` and IP addresses. */
  readonly allowedHosts: ReadonlyArray<string>
  /** Told of each bug that a request runs into. */
  readonly onDefect: (report: string) => Effect.Effect<void>
}

const healthRoute = ({ store }: Engine) =>
  HttpRouter.makeRoute(
    "GET",
    "/health",
    Effect.map(Effect.isSuccess(store.read(store.driver.sql`select version from workgate_format`)), (isUp) =>
      reply(isUp ? 200 : 503, {
        status: isUp ? "healthy" : "unhealthy",
        db: isUp ? "ok" : "error",
        version,
        git_sha: "unknown"
      })
    )
  )

export const makeApp = (engine: Engine, options: AppOptions) => {
  const router = HttpRouter.fromIterable([operationsRoute, healthRoute, ...restRoutes].map((bind) => bind(engine)))
  return Effect.flatMap(HttpServerRequest, ({ headers }) => checkHostAndOrigin(headers, options.allowedHosts)).pipe(
    Effect.zipRight(router),
    Effect.catchTag("RouteNotFound", () => new NotFound({ code: "no_route", message: "Not Found" })),
    Effect.catchAll((error) => Effect.succeed(errorReply(error))),
    Effect.catchAllDefect((defect) =>
      Effect.as(options.onDefect(Cause.pretty(Cause.die(defect))), reply(500, { detail: "Internal server error" }))
    )
  )
}
