import * as Reactivity from "@effect/experimental/Reactivity"
import type { SqlError } from "@effect/sql/SqlError"
import * as PgClient from "@effect/sql-pg/PgClient"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as Schedule from "effect/Schedule"
import * as Stream from "effect/Stream"
import { Unavailable } from "../../schemas/chaotic/errors.js"
import { causeOf, type Driver } from "./Driver.js"

const channel = "workgate"
const writeLock = 0x776f726b

// Rows must look as they do from SQLite, and the tables hold only text and numbers.
const numericTypeIds = new Set([20, 21, 23, 700, 701, 1700])
const types = { getTypeParser: (id: number) => (numericTypeIds.has(id) ? Number : String) }

export const postgresDriver = Effect.fnUntraced(function* (url: Redacted.Redacted) {
  const address = URL.canParse(Redacted.value(url)) ? new URL(Redacted.value(url)) : undefined
  const location = `PostgreSQL${address ? ` at ${address.host}${address.pathname}` : ""}`
  const explain = (error: SqlError) =>
    new Unavailable({
      code: "store_error",
      message: `Cannot use ${location}: ${causeOf(error).message || causeOf(error).code}.`,
      hint: "Check that the database is running and that its URL is right.",
      transient: true
    })

  const sql = yield* PgClient.make({ url, types, applicationName: "workgate", connectTimeout: "5 seconds" }).pipe(
    Effect.provideServiceEffect(Reactivity.Reactivity, Reactivity.make),
    Effect.mapError(explain)
  )
  const tableNames = sql<{ name: string }>`select tablename as name from pg_tables where schemaname = current_schema()`

  const driver: Driver = {
    sql,
    dialect: "postgres",
    location,
    beginRead: "begin isolation level repeatable read read only",
    beginWrite: `begin isolation level read committed; set local lock_timeout = '5s'; select pg_advisory_xact_lock(${writeLock})`,
    commitWrite: `notify ${channel}, 'commit'; commit`,
    isBusy: (error) => causeOf(error).code === "55P03",
    explain,
    configure: Effect.void,
    prepareNew: Effect.void,
    tableNames,
    backUp: (label) =>
      Effect.gen(function* () {
        const schema = label.replace(/\W/g, "_")
        yield* sql`set transaction isolation level repeatable read`
        yield* sql`create schema ${sql(schema)}`
        for (const { name } of yield* tableNames) {
          yield* sql`create table ${sql(schema)}.${sql(name)} as table ${sql(name)}`
        }
        return `the schema ${schema}`
      }).pipe(sql.withTransaction),
    announce: () => {},
    watch: (onChange) =>
      sql.listen(channel).pipe(
        Stream.runForEach(() => Effect.sync(onChange)),
        Effect.retry(Schedule.spaced("1 second")),
        Effect.interruptible,
        Effect.forkScoped,
        Effect.asVoid
      )
  }
  return driver
})
