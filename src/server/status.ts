import * as HttpRouter from "@effect/platform/HttpRouter"
import * as Effect from "effect/Effect"
import type { Engine } from "../engine/Engine.js"
import { version } from "../version.js"
import { reply } from "./replies.js"

// The original runs from a git checkout, and says "unknown" without one.
const unknown = "unknown"

export const healthRoute = ({ store }: Engine) =>
  HttpRouter.makeRoute(
    "GET",
    "/health",
    store.read(store.driver.sql`select version from workgate_format`).pipe(
      // A database that has gone silent fails nothing, and the attempt may not end when it is told to.
      Effect.disconnect,
      Effect.timeout("3 seconds"),
      Effect.match({
        onSuccess: () => reply(200, { status: "healthy", db: "ok", version, git_sha: unknown }),
        onFailure: () => reply(503, { status: "unhealthy", db: "error", version, git_sha: unknown })
      })
    )
  )

export const versionRoute = () =>
  HttpRouter.makeRoute(
    "GET",
    "/api/version",
    Effect.succeed(
      reply(200, {
        git_sha: unknown,
        git_sha_short: unknown,
        git_commit_time: unknown,
        git_dirty: false,
        start_time: new Date(performance.timeOrigin).toISOString(),
        bundle_hash: unknown,
        css_hash: unknown,
        app_version: version,
        server: "workgate"
      })
    )
  )
