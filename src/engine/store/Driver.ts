import type { SqlClient } from "@effect/sql/SqlClient"
import type { Connection } from "@effect/sql/SqlConnection"
import type { SqlError } from "@effect/sql/SqlError"
import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Unavailable } from "../../schemas/chaotic/errors.js"

export type Dialect = "sqlite" | "postgres"

/** All that differs between the databases, apart from a few fragments of SQL. */
export interface Driver {
  readonly sql: SqlClient
  readonly dialect: Dialect
  /** Names the store in messages, and so holds no password. */
  readonly location: string
  /** Lends a connection that nothing else uses meanwhile. */
  readonly withConnection: <A, E>(
    kind: "read" | "write",
    use: (connection: Connection) => Effect.Effect<A, E>
  ) => Effect.Effect<A, E | SqlError>
  /** Starts a transaction that sees one state of the store. */
  readonly beginRead: string
  /** Starts the store's only write transaction, so that rules need no row locks and cursors follow commit order. */
  readonly beginWrite: string
  readonly commitWrite: string
  /** Whether the failure only means that another connection has a lock. */
  readonly isBusy: (error: SqlError) => boolean
  readonly explain: (error: SqlError) => Unavailable
  /** Runs once for a connection, before anything else. */
  readonly configure: Effect.Effect<unknown, SqlError>
  /** Runs before the first tables are made. */
  readonly prepareNew: Effect.Effect<unknown, SqlError>
  readonly tableNames: Effect.Effect<ReadonlyArray<{ readonly name: string }>, SqlError>
  /** Copies the whole store, from within a write that has changed nothing yet. */
  readonly backUp: (label: string) => Effect.Effect<void, SqlError>
  /** Readies it for many callers at once, until the scope closes. */
  readonly tuneForServing: Effect.Effect<void, SqlError, Scope.Scope>
  /** Ends once everything committed so far is on the disk. */
  readonly flush: Effect.Effect<void, SqlError>
  /** Tells other processes of a commit. */
  readonly announce: () => void
  /** Calls back after other processes' commits. It may miss some, so a slow poll stands behind it. */
  readonly watch: (onChange: () => void) => Effect.Effect<void, never, Scope.Scope>
}

export const causeOf = (error: SqlError) =>
  (error.cause ?? error) as { readonly code?: string; readonly message: string }

/** What to do next, by the pattern of a database's error code. */
export type Hints = ReadonlyArray<readonly [codes: RegExp, hint: string]>

export const hintFor = (hints: Hints, code = "") => hints.find(([codes]) => codes.test(code))?.[1]
