import type { IncomingMessage } from "node:http"
import type { Duplex } from "node:stream"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import { type WebSocket, WebSocketServer } from "ws"
import type { Engine } from "../engine/Engine.js"
import { framesAfter, type Position, presentPosition } from "../engine/events/frames.js"
import type { Steps } from "../engine/Tx.js"
import type { TrackerError } from "../schemas/chaotic/errors.js"
import { credentialOf } from "./request.js"

// The platform's own WebSocket server takes 100 MB messages from anyone, and buffers without end for a slow reader.
const handshakes = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: 4096 })

/** The original's codes. */
const closeCodeOf = ({ _tag }: TrackerError) => (_tag === "Unauthenticated" ? 4001 : _tag === "Forbidden" ? 4003 : 4011)

const goingAway = 1001

/** A proxy drops a connection that stays silent. */
const pingMillis = 25_000

/** Access is checked anew for every batch, and the next is not read until the client has taken this one. */
const stream = Effect.fnUntraced(function* (steps: Steps, client: WebSocket, teamId: string, start: Position) {
  let position = start
  const round = Effect.gen(function* () {
    const woken = yield* (yield* steps.wakeups).register("any commit")
    const batch = yield* steps.asCaller("read", (tx) => framesAfter(tx, teamId, position))
    position = batch.position
    for (const frame of batch.frames) yield* Effect.async((resume) => client.send(frame, () => resume(Effect.void)))
    if (!batch.more) yield* woken
  })
  yield* Effect.fork(Effect.forever(Effect.andThen(Effect.sleep(pingMillis), () => client.ping())))
  return yield* Effect.forever(Effect.scoped(round))
})

/** `/ws?token&team_id`: a team's changes as they are committed, until this is interrupted. The client is not heard. */
export const serveLive = Effect.fnUntraced(function* (
  engine: Engine,
  request: IncomingMessage,
  socket: Duplex,
  head: Buffer
) {
  const query = new URLSearchParams(request.url?.replace(/^[^?]*/, ""))
  const token = query.get("token")
  const teamId = query.get("team_id") ?? ""
  const steps = engine.stepsFor({ credential: token ? Redacted.make(token) : credentialOf(request) })
  // Taken before the handshake ends, so that nothing the client does after it is missed.
  const start = yield* Effect.either(steps.asCaller("read", (tx) => presentPosition(tx, teamId)))
  const client = yield* Effect.async<WebSocket>((resume) =>
    handshakes.handleUpgrade(request, socket, head, (client) => resume(Effect.succeed(client.on("error", () => {}))))
  )
  const close = (code: number) =>
    Effect.sync(() => {
      client.close(code)
      // The client's answer to that is not waited for long.
      setTimeout(() => client.terminate(), 1000).unref()
    })
  yield* Effect.flatMap(start, (position) => stream(steps, client, teamId, position)).pipe(
    Effect.catchAll((error) => close(closeCodeOf(error))),
    Effect.onError(() => close(goingAway))
  )
})
