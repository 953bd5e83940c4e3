import * as HttpRouter from "@effect/platform/HttpRouter"
import { HttpServerRequest } from "@effect/platform/HttpServerRequest"
import * as HttpServerResponse from "@effect/platform/HttpServerResponse"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import type { Engine } from "../engine/Engine.js"
import { Unauthenticated } from "../schemas/chaotic/errors.js"
import { trackerOver } from "../services/chaotic/embedded.js"
import { call, Tracker } from "../services/chaotic/Tracker.js"
import { reply } from "./replies.js"
import { credentialOf, jsonTextOf } from "./request.js"

// The SDK is large, and many servers never get an MCP call.
const load = Effect.promise(() => Promise.all([import("../mcp/http.js"), import("../mcp/chaotic/definition.js")]))

const needsKey = () =>
  new Unauthenticated({
    code: "unauthenticated",
    message: "MCP takes an API key, as a bearer token or in the path: /mcp/<key>."
  })

const handle = (engine: Engine) =>
  Effect.gen(function* () {
    const request = yield* HttpServerRequest
    const { key } = yield* HttpRouter.params
    const credential = key ? Redacted.make(key) : credentialOf(request)
    if (!credential || !Redacted.value(credential).startsWith("ck_")) return yield* needsKey()
    const tracker = trackerOver(engine, { credential, soleProject: true })
    yield* tracker.call("accounts.me", {})
    // With no sessions, there is no stream to open and none to end.
    if (request.method !== "POST") {
      return HttpServerResponse.setHeader(reply(405, { error: "Send each message by POST." }), "allow", "POST")
    }
    const [{ answerHttp }, { definition }] = yield* load
    const answer = answerHttp(definition("http", call), request.headers, yield* jsonTextOf(request))
    const { status, body } = yield* Effect.provideService(answer, Tracker, tracker)
    return reply(status, body)
  }).pipe(Effect.catchTag("Unauthenticated", ({ message }) => Effect.succeed(reply(401, { error: message }))))

/** The same tools as `chaotic mcp`. The key may be in the path, for clients that cannot set a header. */
export const mcpRoutes = (engine: Engine) =>
  (["/mcp", "/mcp/:key"] as const).flatMap((path) =>
    (["GET", "POST", "DELETE"] as const).map((method) => HttpRouter.makeRoute(method, path, handle(engine)))
  )
