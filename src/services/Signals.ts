import { constants } from "node:os"
import * as Context from "effect/Context"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Layer from "effect/Layer"
import { Signalled } from "../schemas/usage.js"

export const exitCodeOfSignal = (signal: NodeJS.Signals) => 128 + constants.signals[signal]

const stopSignals = ["SIGINT", "SIGTERM", "SIGHUP"] as const

export class Signals extends Context.Tag("workgate/Signals")<
  Signals,
  {
    /** Waits for the first request to stop, and tells which signal made it. */
    readonly stop: Effect.Effect<NodeJS.Signals>
  }
>() {
  /** Takes over the process's stop signals for as long as the layer lives, clean-up included. */
  static readonly layer = Layer.scoped(
    Signals,
    Effect.gen(function* () {
      const received = yield* Deferred.make<NodeJS.Signals>()
      const record = (signal: NodeJS.Signals) => Deferred.unsafeDone(received, Exit.succeed(signal))
      for (const signal of stopSignals) process.on(signal, record)
      yield* Effect.addFinalizer(() =>
        Effect.sync(() => {
          for (const signal of stopSignals) process.off(signal, record)
        })
      )
      return { stop: Deferred.await(received) }
    })
  )
}

/** Interrupts the effect when the process is asked to stop, waits for its finalizers, and fails with the signal. */
export const untilSignalled = <A, E, R>(effect: Effect.Effect<A, E, R>) =>
  Effect.flatMap(Signals, ({ stop }) =>
    Effect.raceFirst(
      effect,
      Effect.flatMap(stop, (signal) => new Signalled({ signal }))
    )
  )
