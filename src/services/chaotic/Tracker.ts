import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type { InputOf, OperationName, OutputOf } from "../../schemas/chaotic/contract.js"
import type { TrackerError } from "../../schemas/chaotic/errors.js"
import type { CallOptions } from "../../schemas/chaotic/session.js"

export type Call = <N extends OperationName>(
  name: N,
  input: InputOf<N>,
  options?: CallOptions
) => Effect.Effect<OutputOf<N>, TrackerError>

/** The issue tracker, as one caller sees it. Each call is one transaction, whichever layer stands behind it. */
export class Tracker extends Context.Tag("workgate/Tracker")<Tracker, { readonly call: Call }>() {}

/** Runs one operation of the contract, such as `call("issues.claim", { issue: "APP-1" })`. */
export const call = <N extends OperationName>(name: N, input: InputOf<N>, options?: CallOptions) =>
  Effect.flatMap(Tracker, (tracker) => tracker.call(name, input, options))

/** A call of an operation whose name is only known at run time. */
export type UntypedCall = (name: string, input: unknown, options?: CallOptions) => Effect.Effect<unknown, TrackerError>

/** For a backing that works on any operation by its name. It vouches that each result fits the contract. */
export const makeTracker = (run: UntypedCall): Tracker["Type"] => ({ call: run as unknown as Call })
