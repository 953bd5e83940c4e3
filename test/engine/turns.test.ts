import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import { shared } from "../../src/engine/store/shared.js"
import { makeTurns } from "../../src/engine/store/turns.js"

it.effect("turns come in order, and one who leaves, waiting or not, holds nobody up", () =>
  Effect.gen(function* () {
    const inTurn = makeTurns(1)
    const order = []
    const ask = (effect) => Effect.tap(Effect.fork(inTurn(effect)), () => Effect.yieldNow())
    const holder = yield* ask(Effect.never)
    const [first, second, third] = yield* Effect.forEach([1, 2, 3], (n) => ask(Effect.sync(() => order.push(n))))
    yield* Fiber.interrupt(second)
    expect(order).toEqual([])
    yield* Fiber.interrupt(holder)
    yield* Fiber.joinAll([first, third])
    yield* inTurn(Effect.sync(() => order.push(4)))
    expect(order).toEqual([1, 3, 4])
  })
)

it("a shared sync never answers with one that began before it was asked for", async () => {
  const calls = []
  const sync = shared(() => new Promise((resolve, reject) => calls.push({ resolve, reject })))
  const first = sync()
  await Promise.resolve()
  const later = [sync(), sync()]
  calls[0].reject(new Error("disk"))
  await expect(first).rejects.toThrow("disk")
  expect(calls).toHaveLength(2)
  calls[1].resolve()
  await Promise.all(later)
  expect(calls).toHaveLength(2)
})
