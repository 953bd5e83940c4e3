import { createServer } from "node:http"
import * as NodeHttpServer from "@effect/platform-node/NodeHttpServer"
import * as Effect from "effect/Effect"
import type { Engine } from "../engine/Engine.js"
import { Unavailable } from "../schemas/chaotic/errors.js"
import { type AppOptions, makeApp } from "./app.js"

export interface ListenOptions extends AppOptions {
  readonly host: string
  /** 0 picks a free one. */
  readonly port: number
}

/** Serves an engine for as long as the scope lasts, and succeeds with the server's origin. */
export const listen = Effect.fnUntraced(function* (engine: Engine, { host, port, ...options }: ListenOptions) {
  const nodeServer = createServer()
  const server = yield* Effect.mapError(
    NodeHttpServer.make(() => nodeServer, { host, port }),
    ({ cause }) =>
      new Unavailable({
        code: "cannot_listen",
        message: `Cannot listen on ${host}, port ${port}: ${(cause as Error).message}.`,
        hint: "Choose another --host or --port; --port 0 picks a free one."
      })
  )
  yield* server.serve(
    Effect.interruptible(
      makeApp(engine, { ...options, allowedHosts: [host, ...options.allowedHosts].map((name) => name.toLowerCase()) })
    )
  )
  // Parked waiters would otherwise hold the server open. They reconnect by themselves.
  yield* Effect.addFinalizer(() => Effect.sync(() => nodeServer.closeAllConnections()))
  const name = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host
  return `http://${name.includes(":") ? `[${name}]` : name}:${server.address._tag === "TcpAddress" ? server.address.port : port}`
})
