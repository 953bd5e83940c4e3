import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import { makeWorld } from "../support/backings.js"

it.scopedLive("a first waiter that is interrupted while it starts the wake-ups does not end later waits", () =>
  Effect.gen(function* () {
    const { wakeups } = (yield* makeWorld("embedded")).engine.stepsFor({})
    const first = yield* Effect.fork(wakeups)
    yield* Effect.yieldNow()
    yield* Fiber.interrupt(first)
    expect((yield* Fiber.await(yield* Effect.fork(wakeups)))._tag).toBe("Success")
  })
)
