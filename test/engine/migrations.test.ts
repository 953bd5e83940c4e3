import { createHash } from "node:crypto"
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "@effect/vitest"
import Sqlite from "better-sqlite3"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/TestClock"
import { openEngine } from "../../src/engine/Engine.js"
import { migrate, migrations } from "../../src/engine/migrations/migrate.js"
import { openStore } from "../../src/engine/store/open.js"
import { postgresDriver } from "../../src/engine/store/postgres.js"
import { makeStore } from "../../src/engine/store/Store.js"
import { sqliteDriver } from "../../src/engine/store/sqlite.js"
import { codeOf, freshDatabase, identifiers, makeWorld, postgresUrl } from "../support/backings.js"
import { until } from "../support/clock.js"
import { temporaryFolder } from "../support/folders.js"

const next = (kind, ...statements: Array<string>) => [...migrations, { kind, statements: async () => statements }]
const reopen = (location) => Effect.scoped(openStore(location, { create: true }))
const newFile = Effect.sync(() => ({ path: join(temporaryFolder(), "store.db") }))

/** Fills a store with a small tracker's rows, and gives an effect that reads them back. */
const copyWorldInto = Effect.fnUntraced(function* ({ sql }) {
  const { engine, owner, issue } = yield* makeWorld("embedded")
  yield* issue("First")
  yield* issue("Second", { priority: "urgent", estimate: 3, blocked_by: ["APP-1"] })
  yield* owner.call("comments.create", { issue: "APP-2", content: "Soon" })
  const tables = "users settings teams members projects counters issues comments relations events".split(" ")
  for (const table of tables) {
    for (const { priority_rank: _, status_rank: __, ...row } of yield* engine.store.driver.sql.unsafe(
      `select * from ${table}`
    )) {
      yield* sql`insert into ${sql(table)} ${sql.insert(row)}`
    }
  }
  return Effect.forEach(tables, (table) => sql`select * from ${sql(table)} order by 1, 2`)
})

it("a released migration never changes", async () => {
  const digest = async ({ statements }) =>
    createHash("sha256")
      .update([await statements("sqlite"), await statements("postgres")].flat().join(";"))
      .digest("hex")
      .slice(0, 16)
  expect(await Promise.all(migrations.map(digest))).toMatchInlineSnapshot(`
    [
      "07fa05a19bfb8727",
      "f1c8d5094c2a6ead",
    ]
  `)
})

describe.each([["SQLite", newFile], ...(postgresUrl ? [["PostgreSQL", freshDatabase]] : [])])(
  "migrations on %s",
  (_, fresh) => {
    const withNote = Effect.gen(function* () {
      const location = yield* fresh
      const store = yield* openStore(location, { create: true })
      yield* store.driver.sql`insert into settings values ('note', 'kept')`
      return { location, store, sql: store.driver.sql }
    })

    it.scopedLive("one that only adds leaves this release working", () =>
      Effect.gen(function* () {
        const { location, store } = yield* withNote
        yield* migrate(store, { create: false }, next("additive", "create table extra (id text)"))
        const older = yield* openStore(location, { create: false })
        expect(yield* older.driver.sql`select value from settings`).toEqual([{ value: "kept" }])
      })
    )

    it.scopedLive("any other takes a backup first, and this release then refuses the store", () =>
      Effect.gen(function* () {
        const { location, store, sql } = yield* withNote
        yield* migrate(store, { create: false }, next("breaking", "delete from settings"))
        expect(yield* Effect.flip(reopen(location))).toMatchObject({ code: "store_too_new", hint: "Upgrade workgate." })
        if ("path" in location) {
          const folder = join(location.path, "..")
          const backup = join(
            folder,
            readdirSync(folder).find((name) => name.includes("backup"))
          )
          expect(statSync(backup).mode & 0o777).toBe(0o600)
          const restored = yield* openStore({ path: backup }, { create: false })
          expect(yield* restored.driver.sql`select value from settings`).toEqual([{ value: "kept" }])
        } else {
          const [{ name }] = yield* sql`select nspname as name from pg_namespace where nspname like 'backup%'`
          expect(yield* sql`select value from ${sql(name)}.settings`).toEqual([{ value: "kept" }])
        }
      })
    )

    const ofFormat1 = Effect.gen(function* () {
      const location = yield* fresh
      const driver = yield* "path" in location
        ? sqliteDriver(location.path, { create: true })
        : postgresDriver(location.databaseUrl)
      yield* migrate(makeStore(driver), { create: true }, migrations.slice(0, 1))
      return { location, sql: driver.sql, rowsOf: yield* copyWorldInto(driver) }
    })

    it.scopedLive("a store of format 1 that cannot take the new indexes is used without them", () =>
      Effect.gen(function* () {
        const { location, sql } = yield* ofFormat1
        yield* sql`create table issues_by_estimate (in_the_way text)`
        const engine = yield* openEngine(location)
        const listed = yield* engine.call({ asOwner: true }, "issues.list", { project: "APP", priority: ["urgent"] })
        expect(identifiers(listed)).toEqual(["APP-2"])
        expect(yield* sql`select version from workgate_format`).toEqual([{ version: 1 }])

        yield* sql`drop table issues_by_estimate`
        yield* reopen(location)
        expect(yield* sql`select version from workgate_format`).toEqual([{ version: 2 }])
      })
    )

    it.scopedLive("a store of format 1 opens whole, for several at once, and is not copied", () =>
      Effect.gen(function* () {
        const { location, sql, rowsOf } = yield* ofFormat1
        const before = yield* rowsOf

        const [engine] = yield* Effect.all(
          [1, 2, 3].map(() => openEngine(location)),
          { concurrency: "unbounded" }
        )
        expect(yield* rowsOf).toEqual(before)
        expect(yield* sql`select * from workgate_format`).toEqual([{ version: migrations.length, oldest_reader: 1 }])
        const listed = yield* engine.call({ asOwner: true }, "issues.list", {
          project: "APP",
          sort_by: "priority",
          order: "asc"
        })
        expect(identifiers(listed)).toEqual(["APP-2", "APP-1"])
        const backups =
          "path" in location
            ? readdirSync(join(location.path, "..")).filter((name) => name.includes("backup"))
            : yield* sql`select 1 from pg_namespace where nspname like 'backup%'`
        expect(backups).toEqual([])
      })
    )

    it.scopedLive("one that fails changes nothing", () =>
      Effect.gen(function* () {
        const { store, sql } = yield* withNote
        expect(
          yield* codeOf(migrate(store, { create: false }, next("breaking", "delete from settings", "not sql")))
        ).toBe("store_error")
        expect(yield* sql`select value, version from settings, workgate_format`).toEqual([
          { value: "kept", version: migrations.length }
        ])
      })
    )
  }
)

describe("a SQLite file", () => {
  it.scopedLive("that is not a store is refused untouched", () =>
    Effect.gen(function* () {
      const [other, junk] = [yield* newFile, yield* newFile]
      new Sqlite(other.path).exec("create table issues (id text)").close()
      writeFileSync(junk.path, "This is a letter, and it is long enough to be taken for a database's header.".repeat(9))
      for (const [location, code] of [
        [other, "not_a_store"],
        [junk, "store_error"]
      ]) {
        const before = readFileSync(location.path)
        expect(yield* codeOf(reopen(location))).toBe(code)
        expect(readFileSync(location.path).equals(before)).toBe(true)
      }
    })
  )

  it.scoped("that is locked is waited for, for 30 seconds", () =>
    Effect.gen(function* () {
      const location = yield* newFile
      const store = yield* openStore(location, { create: true })
      const holder = new Sqlite(location.path).exec("begin immediate")
      const retrying = Effect.tap(Effect.fork(store.write(Effect.succeed("written"))), () =>
        until(Effect.map(TestClock.sleeps(), (times) => times.length > 0))
      )
      const impatient = yield* retrying
      yield* TestClock.adjust("31 seconds")
      expect(yield* codeOf(Fiber.join(impatient))).toBe("store_busy")

      const patient = yield* retrying
      yield* TestClock.adjust("2 seconds")
      holder.close()
      yield* TestClock.adjust("1 second")
      expect(yield* Fiber.join(patient)).toBe("written")
    })
  )
})
