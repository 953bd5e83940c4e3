import { TransactionConnection } from "@effect/sql/SqlClient"
import { SqlError } from "@effect/sql/SqlError"
import * as Data from "effect/Data"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Schedule from "effect/Schedule"
import { type TrackerError, Unavailable } from "../../schemas/chaotic/errors.js"
import type { Driver } from "./Driver.js"

/** Fail with this to refuse and still commit, where the refusal is itself a record. */
export class RefusedOnRecord extends Data.TaggedError("RefusedOnRecord")<{ readonly refusal: TrackerError }> {}

const patience = Duration.seconds(30)

const whileLocked = () =>
  Schedule.exponential("1 millis").pipe(
    Schedule.union(Schedule.spaced("40 millis")),
    Schedule.jittered,
    Schedule.upTo(patience)
  )

/** Transactions over a driver. Locks are waited out, and whatever else goes wrong with the database is explained. */
export const makeStore = (driver: Driver) => {
  const listeners = new Set<() => void>()
  const isBusy = (error: unknown) => error instanceof SqlError && driver.isBusy(error)

  const explain = (error: SqlError) =>
    driver.isBusy(error)
      ? new Unavailable({
          code: "store_busy",
          message: `The store ${driver.location} stayed locked for ${Duration.format(patience)}.`,
          hint: "Another process is holding a transaction open. End it, then try again.",
          transient: true
        })
      : driver.explain(error)

  const patiently = <A, E, R>(effect: Effect.Effect<A, E, R>) =>
    effect.pipe(
      // The schedule is built only when it is needed, which is rarely.
      Effect.catchIf(isBusy, () => Effect.retry(effect, { while: isBusy, schedule: whileLocked() })),
      Effect.mapError((error) => (error instanceof SqlError ? explain(error) : (error as Exclude<E, SqlError>)))
    )

  // `sql.withTransaction` can only start with a plain BEGIN, and cannot commit and then fail.
  const transaction = <A, E>(kind: "read" | "write", body: Effect.Effect<A, E>) =>
    driver.withConnection(kind, (connection) =>
      Effect.uninterruptibleMask((restore) => {
        const run = (statement: string) => connection.executeRaw(statement, [])
        return run(kind === "read" ? driver.beginRead : driver.beginWrite).pipe(
          Effect.zipRight(restore(Effect.provideService(body, TransactionConnection, [connection, 0]))),
          Effect.tap(() => run(kind === "read" ? "commit" : driver.commitWrite)),
          Effect.onError(() => Effect.ignore(run("rollback")))
        )
      })
    )

  const announce = () => {
    driver.announce()
    for (const listener of listeners) listener()
  }

  return {
    driver,
    patiently,
    tuneForServing: patiently(driver.tuneForServing),
    read: <A, E>(body: Effect.Effect<A, E>) => patiently(transaction("read", body)),
    write: <A, E>(body: Effect.Effect<A, E | RefusedOnRecord>) => {
      const outcome = Effect.matchEffect(body, {
        onSuccess: (value): Effect.Effect<Exit.Exit<A, TrackerError>> => Effect.succeed(Exit.succeed(value)),
        onFailure: (error): Effect.Effect<Exit.Exit<A, TrackerError>, Exclude<E, RefusedOnRecord>> =>
          error instanceof RefusedOnRecord
            ? Effect.succeed(Exit.fail(error.refusal))
            : Effect.fail(error as Exclude<E, RefusedOnRecord>)
      })
      // A caller who leaves while the commit is flushed must not keep it from the waiters.
      const flushed = Effect.ensuring(driver.flush, Effect.sync(announce))
      return Effect.flatten(patiently(Effect.zipLeft(transaction("write", outcome), flushed)))
    },
    /** Calls back after each commit, by this process or another, while the scope lasts. */
    watch: (onChange: () => void) =>
      Effect.acquireRelease(
        Effect.sync(() => listeners.add(onChange)),
        () => Effect.sync(() => listeners.delete(onChange))
      ).pipe(Effect.zipRight(driver.watch(onChange)))
  }
}

export type Store = ReturnType<typeof makeStore>
