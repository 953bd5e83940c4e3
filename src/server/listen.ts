import { createServer, type Server } from "node:http"
import * as HttpMiddleware from "@effect/platform/HttpMiddleware"
import * as NodeHttpServer from "@effect/platform-node/NodeHttpServer"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import type { Engine } from "../engine/Engine.js"
import { Unavailable } from "../schemas/chaotic/errors.js"
import { originOf } from "../schemas/chaotic/wire.js"
import { type AppOptions, makeApp } from "./app.js"
import type { SmtpSettings } from "./smtp.js"

export interface ListenOptions extends AppOptions {
  readonly host: string
  /** 0 picks a free one. */
  readonly port: number
  readonly smtp?: SmtpSettings
  /** Where the links in mail lead. The server's own origin by default. */
  readonly baseUrl?: string
}

const graceMillis = 10_000

/** Takes no more connections, lets the requests under way finish, and cuts off those that outlast the grace. */
const drain = (server: Server) =>
  Effect.async<void>((resume) => {
    // Node closes the connections that are idle now, but not those that become so.
    const sweep = setInterval(() => server.closeIdleConnections(), 10)
    const deadline = setTimeout(() => server.closeAllConnections(), graceMillis)
    server.close(() => {
      clearInterval(sweep)
      clearTimeout(deadline)
      resume(Effect.void)
    })
  })

/** Serves an engine for as long as the scope lasts, and succeeds with the server's origin. */
export const listen = Effect.fnUntraced(function* (engine: Engine, { host, port, ...given }: ListenOptions) {
  const options = { ...given, allowedHosts: [host, ...given.allowedHosts].map((name) => name.toLowerCase()) }
  const mail = given.smtp && (yield* Effect.promise(() => import("./mail.js")))
  // Longer than proxies keep an idle connection, so that it is never this side that closes one as a request arrives.
  const nodeServer = createServer({ keepAliveTimeout: 125_000 })
  const stopping = yield* Deferred.make<void>()
  const server = yield* Effect.mapError(
    // A fleet of waiters comes back all at once after a restart.
    NodeHttpServer.make(() => nodeServer, { host, port, backlog: 4096 }),
    ({ cause }) =>
      new Unavailable({
        code: "cannot_listen",
        message: `Cannot listen on ${host}, port ${port}: ${(cause as Error).message}.`,
        hint: "Choose another --host or --port; --port 0 picks a free one."
      })
  )
  const origin = originOf(host, server.address._tag === "TcpAddress" ? server.address.port : port)
  const { smtp, baseUrl = origin, log } = options
  const served = smtp && mail ? yield* mail.withMail(engine, smtp, baseUrl, log) : engine
  const app = Effect.interruptible(makeApp(served, options, Deferred.await(stopping)))
  yield* HttpMiddleware.withTracerDisabledWhenEffect(server.serve(app), () => true)
  yield* Effect.addFinalizer(() => Effect.zipRight(Deferred.succeed(stopping, undefined), drain(nodeServer)))
  return origin
})
