import { constants } from "node:os"
import * as Context from "effect/Context"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as FiberId from "effect/FiberId"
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
  /** Takes over the process's stop signals until `released`, so that a second one cannot cut the clean-up short. */
  static readonly live = (released?: AbortSignal): Signals["Type"] => {
    const received = Deferred.unsafeMake<NodeJS.Signals>(FiberId.none)
    for (const signal of stopSignals) {
      const listener = () => Deferred.unsafeDone(received, Exit.succeed(signal))
      process.on(signal, listener)
      released?.addEventListener("abort", () => process.off(signal, listener))
    }
    return { stop: Deferred.await(received) }
  }
}

/** Interrupts the effect when the process is asked to stop, waits for its finalizers, and fails with the signal. */
export const untilSignalled = <A, E, R>(effect: Effect.Effect<A, E, R>) =>
  Effect.flatMap(Signals, ({ stop }) =>
    Effect.raceFirst(
      effect,
      Effect.flatMap(stop, (signal) => new Signalled({ signal }))
    )
  )
