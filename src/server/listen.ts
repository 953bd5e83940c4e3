import { createServer, type Server } from "node:http"
import type { AddressInfo } from "node:net"
import * as HttpMiddleware from "@effect/platform/HttpMiddleware"
import * as NodeHttpServer from "@effect/platform-node/NodeHttpServer"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import type { Engine } from "../engine/Engine.js"
import type { Unavailable } from "../schemas/chaotic/errors.js"
import { cannotListen, originOf } from "../schemas/chaotic/wire.js"
import { type AppOptions, makeApp } from "./app.js"
import type { SmtpSettings } from "./smtp.js"
import { acceptWebSockets, UpgradesOnlyToWebSocket } from "./upgrades.js"

export interface ListenOptions extends AppOptions {
  readonly host: string
  /** 0 picks a free one. */
  readonly port: number
  readonly smtp?: SmtpSettings
  /** Where the links in mail lead. The server's own origin by default. */
  readonly baseUrl?: string
}

const graceMillis = 10_000

/** Succeeds with the port. */
const bind = (server: Server, host: string, port: number) =>
  Effect.async<number, Unavailable>((resume) => {
    server.once("error", ({ message }) => resume(cannotListen(host, port, message)))
    // A fleet of waiters comes back all at once after a restart.
    server.listen({ host, port, backlog: 4096 }, () => resume(Effect.succeed((server.address() as AddressInfo).port)))
  })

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
  const nodeServer = createServer({ keepAliveTimeout: 125_000, IncomingMessage: UpgradesOnlyToWebSocket })
  const stopping = yield* Deferred.make<void>()
  const stopped = Deferred.await(stopping)
  const origin = originOf(host, yield* bind(nodeServer, host, port))

  const { smtp, baseUrl = origin, log } = options
  const served = smtp && mail ? yield* mail.withMail(engine, smtp, baseUrl, log) : engine
  const handler = NodeHttpServer.makeHandler(Effect.interruptible(makeApp(served, options, stopped)))
  nodeServer.on("request", yield* HttpMiddleware.withTracerDisabledWhenEffect(handler, () => true))
  yield* Effect.addFinalizer(() => Effect.zipRight(Deferred.succeed(stopping, undefined), drain(nodeServer)))
  yield* acceptWebSockets(nodeServer, engine, options)
  return origin
})
