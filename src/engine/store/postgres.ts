import * as Reactivity from "@effect/experimental/Reactivity"
import type { SqlError } from "@effect/sql/SqlError"
import * as PgClient from "@effect/sql-pg/PgClient"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as Schedule from "effect/Schedule"
import { Client } from "pg"
import { mayHaveLanded, Unavailable } from "../../schemas/chaotic/errors.js"
import { causeOf, type Driver, type Hints, hintFor } from "./Driver.js"
import { makeTurns } from "./turns.js"

const channel = "workgate"
const writeLock = 0x776f726b
const maxReaders = 8
const connectTimeoutMillis = 5000

// Rows must look as they do from SQLite, and the tables hold only text and numbers.
const numericTypeIds = new Set([20, 21, 23, 700, 701, 1700])
const types = { getTypeParser: (id: number) => (numericTypeIds.has(id) ? Number : String) }

const checkIt = "Check that the database is running and that its URL is right."

/** By SQLSTATE. With any other failure the connection may have been lost just after a commit. */
const hints: Hints = [
  [/^53100/, "Free some space on the database's disk, then try again."],
  [/^(25006|42501)/, "The URL must name a primary server, and a user who may write there."],
  [/^XX00[12]/, "The database is damaged. Restore a backup."],
  [/^(ECONNREFUSED|ENOTFOUND|28|3D000|57P03)/, checkIt]
]

/** Listens until the connection is lost. `PgClient.listen` never notices that, and stays silent for ever after. */
const listenUntilLost = Effect.fnUntraced(function* (url: Redacted.Redacted, onChange: () => void) {
  const lost = yield* Effect.makeLatch()
  const client = yield* Effect.acquireRelease(
    Effect.sync(() =>
      new Client({
        connectionString: Redacted.value(url),
        application_name: "workgate listener",
        connectionTimeoutMillis: connectTimeoutMillis,
        query_timeout: connectTimeoutMillis
      })
        .on("notification", onChange)
        .on("error", () => lost.unsafeOpen())
    ),
    // Not awaited: a dead connection would never confirm.
    (client) => Effect.sync(() => void client.end())
  )
  yield* Effect.tryPromise(() => client.connect().then(() => client.query(`listen ${channel}`)))
  // Whatever was committed while nobody listened.
  onChange()
  // A firewall can drop an idle connection without a word.
  const heartbeat = Effect.delay(
    Effect.tryPromise(() => client.query("select 1")),
    "20 seconds"
  )
  yield* Effect.raceFirst(lost.await, Effect.forever(heartbeat))
}, Effect.scoped)

export const postgresDriver = Effect.fnUntraced(function* (url: Redacted.Redacted) {
  const address = URL.canParse(Redacted.value(url)) ? new URL(Redacted.value(url)) : undefined
  const location = `PostgreSQL${address ? ` at ${address.host}${address.pathname}` : ""}`
  const explain = (error: SqlError) =>
    new Unavailable({
      code: "store_error",
      message: `Cannot use ${location}: ${causeOf(error).message || causeOf(error).code}.`,
      hint: hintFor(hints, causeOf(error).code) ?? `${checkIt} ${mayHaveLanded}`,
      transient: true
    })

  const sql = yield* PgClient.make({
    url,
    types,
    applicationName: "workgate",
    connectTimeout: connectTimeoutMillis,
    // One more writes, and one cancels queries.
    maxConnections: maxReaders + 2
  }).pipe(Effect.provideServiceEffect(Reactivity.Reactivity, Reactivity.make), Effect.mapError(explain))
  const tableNames = sql<{ name: string }>`select tablename as name from pg_tables where schemaname = current_schema()`
  const turns = { read: makeTurns(maxReaders), write: makeTurns(1) }

  const driver: Driver = {
    sql,
    dialect: "postgres",
    location,
    // Callers queue here and not in the pool, which loses the connection of one that is interrupted while it waits,
    // and which writers waiting for the lock would fill.
    withConnection: (kind, use) => turns[kind](Effect.scoped(Effect.flatMap(Effect.uninterruptible(sql.reserve), use))),
    beginRead: "begin isolation level repeatable read read only",
    // A server that freezes or is cut off while it has the lock must not stop the others for long.
    beginWrite: `begin isolation level read committed; set local lock_timeout = '5s';
      set local idle_in_transaction_session_timeout = '20s'; select pg_advisory_xact_lock(${writeLock})`,
    commitWrite: `notify ${channel}, 'commit'; commit`,
    isBusy: (error) => causeOf(error).code === "55P03",
    explain,
    configure: Effect.void,
    prepareNew: Effect.void,
    tableNames,
    backUp: (label) =>
      Effect.gen(function* () {
        const schema = label.replace(/\W/g, "_")
        yield* sql`create schema ${sql(schema)}`
        for (const { name } of yield* tableNames) {
          yield* sql`create table ${sql(schema)}.${sql(name)} as table ${sql(name)}`
        }
      }),
    tuneForServing: Effect.void,
    flush: Effect.void,
    announce: () => {},
    watch: (onChange) =>
      Effect.ignore(listenUntilLost(url, onChange)).pipe(
        Effect.repeat(Schedule.spaced("250 millis")),
        Effect.interruptible,
        Effect.forkScoped,
        Effect.asVoid
      )
  }
  return driver
})
