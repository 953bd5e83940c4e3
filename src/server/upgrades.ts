import { IncomingMessage, type Server } from "node:http"
import type { Duplex } from "node:stream"
import * as Headers from "@effect/platform/Headers"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as FiberSet from "effect/FiberSet"
import type { Engine } from "../engine/Engine.js"
import type { AppOptions } from "./app.js"
import { checkHostAndOrigin } from "./guards.js"

/** Node hands every `Upgrade` to the listener below, but a client that merely offers HTTP/2 wants a plain answer. */
export class UpgradesOnlyToWebSocket extends IncomingMessage {
  declare private isAsked: boolean
  get upgrade() {
    return this.isAsked && /^websocket$/i.test(this.headers.upgrade ?? "")
  }
  set upgrade(isAsked) {
    this.isAsked = isAsked
  }
}

/** Takes the server's WebSocket handshakes while the scope lasts. Closing it ends their streams. */
export const acceptWebSockets = Effect.fnUntraced(function* (server: Server, engine: Engine, options: AppOptions) {
  const fork = yield* FiberSet.makeRuntime()
  server.on("upgrade", (request: IncomingMessage, socket: Duplex, head: Buffer) => {
    const answer = Effect.gen(function* () {
      const path = request.url?.split("?", 1)[0]
      const isAllowed = yield* Effect.isSuccess(checkHostAndOrigin(Headers.fromInput(request.headers), options))
      const refusal = !isAllowed ? "403 Forbidden" : path === "/ws" ? undefined : "404 Not Found"
      yield* options.log("info", "websocket", { path, refusal })
      if (refusal) return void socket.end(`HTTP/1.1 ${refusal}\r\nconnection: close\r\n\r\n`, () => socket.destroy())
      const { serveLive } = yield* Effect.promise(() => import("./live.js"))
      yield* serveLive(engine, request, socket, head)
    })
    const fiber = answer.pipe(
      Effect.tapDefect((cause) => options.log("error", "defect", { error: Cause.pretty(cause) })),
      Effect.interruptible,
      fork
    )
    socket.on("error", () => {}).once("close", () => fiber.unsafeInterruptAsFork(fiber.id()))
  })
})
