import type { SqlClient } from "@effect/sql/SqlClient"
import type { SqlError } from "@effect/sql/SqlError"
import * as Data from "effect/Data"
import type * as Effect from "effect/Effect"
import type { OperationsOf, Resource } from "../schemas/chaotic/contract.js"
import type { Role } from "../schemas/chaotic/enums.js"
import type { TrackerError } from "../schemas/chaotic/errors.js"
import type { DecodedInput, Operation, Output } from "../schemas/chaotic/operation.js"
import type { LocalSession } from "../schemas/chaotic/session.js"
import type { Wakeups } from "./events/wakeups.js"
import type { Dialect } from "./store/Driver.js"
import type { RefusedOnRecord } from "./store/Store.js"

export interface EngineSettings {
  /** Whether anyone may make an account, and not only the first person and the invited. */
  readonly openSignup: boolean
  readonly defaultLeaseSeconds: number
  /** How long a refused claim or close may lie idle before another can take it over. 0 or less is for ever. */
  readonly intentTtlSeconds: number
  /** How long a login lasts. */
  readonly tokenSeconds: number
}

/** An open transaction. */
export interface Db {
  readonly sql: SqlClient
  readonly dialect: Dialect
  readonly settings: EngineSettings
  readonly canWrite: boolean
  /** One instant for the whole transaction, as a stored time and in milliseconds. */
  readonly now: string
  readonly nowMillis: number
}

export interface Caller {
  readonly id: string
  readonly name: string
  readonly isAgent: boolean
  /** A person at a terminal. */
  readonly isInteractive: boolean
  /** Whose account keys, agents and new teams belong to. An agent has none unless it has its owner's rights. */
  readonly personId: string | undefined
  /** Every team within reach. */
  readonly roles: ReadonlyMap<string, Role | "agent">
  /** The one project that a project's agent is confined to. */
  readonly onlyProjectId: string | undefined
}

/** An open transaction for a known caller. */
export interface Tx extends Db {
  readonly caller: Caller
  readonly session: LocalSession
}

/** Ends a read that found something to put right first, such as an expired lease. It is run again as a write. */
export class NeedsWrite extends Data.TaggedError("NeedsWrite") {}

export type Work<A> = Effect.Effect<A, TrackerError | SqlError | RefusedOnRecord | NeedsWrite>

/** What an operation that opens its own transactions works with. */
export interface Steps {
  readonly session: LocalSession
  readonly wakeups: Effect.Effect<Wakeups>
  readonly asCaller: <A>(kind: "read" | "write", body: (tx: Tx) => Work<A>) => Effect.Effect<A, TrackerError>
  readonly asNobody: <A>(kind: "read" | "write", body: (db: Db) => Work<A>) => Effect.Effect<A, TrackerError>
}

type Handler<O> = O extends Operation
  ? O["kind"] extends "steps"
    ? (steps: Steps, input: DecodedInput<O>) => Effect.Effect<Output<O>, TrackerError>
    : (tx: Tx, input: DecodedInput<O>) => Work<Output<O>>
  : never

/** The rules of one resource: a function for each of its operations. */
export type Handlers<R extends Resource> = { readonly [Verb in keyof OperationsOf<R>]: Handler<OperationsOf<R>[Verb]> }

export type InputTo<R extends Resource, Verb extends keyof OperationsOf<R>> = DecodedInput<OperationsOf<R>[Verb]>
