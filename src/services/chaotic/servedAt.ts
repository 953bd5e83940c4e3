import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { serverHeader } from "../../schemas/chaotic/wire.js"
import { Files } from "../Files.js"

// A server leaves its address beside its store, so that the commands which open a page need not start another.

const recordOf = (store: string) => `${store}.server`

const decodeRecord = Schema.decodeUnknown(Schema.parseJson(Schema.Struct({ origin: Schema.String, pid: Schema.Int })))

const readRecord = (store: string) =>
  Effect.flatMap(Files, (files) => Effect.flatMap(files.readText(recordOf(store)), decodeRecord))

/** Says where this process serves the store, for as long as the scope lasts. */
export const announceServer = Effect.fnUntraced(function* (store: string, origin: string) {
  const files = yield* Files
  yield* files.writePrivate(recordOf(store), JSON.stringify({ origin, pid: process.pid }))
  yield* Effect.addFinalizer(() =>
    Effect.ignore(
      Effect.tap(readRecord(store), (latest) => (latest.origin === origin ? files.remove(recordOf(store)) : undefined))
    )
  )
})

/** The origin of a live server of the store. One that was killed leaves its record behind, and its port to others. */
export const runningServer = (store: string) =>
  Effect.gen(function* () {
    const { origin, pid } = yield* readRecord(store)
    yield* Effect.try(() => process.kill(pid, 0))
    const { headers } = yield* Effect.tryPromise((signal) => fetch(`${origin}/health`, { signal, redirect: "error" }))
    return headers.has(serverHeader) ? origin : undefined
  }).pipe(
    Effect.timeout("2 seconds"),
    Effect.orElseSucceed(() => undefined)
  )
