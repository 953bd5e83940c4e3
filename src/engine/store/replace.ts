import * as fs from "node:fs"
import { join } from "node:path"
import { SqlError } from "@effect/sql/SqlError"
import Database from "better-sqlite3"
import * as Effect from "effect/Effect"
import { attempt } from "../../schemas/attempt.js"
import { Refused } from "../../schemas/chaotic/errors.js"
import { timestamp } from "../../schemas/chaotic/fields.js"
import { uuid } from "../../schemas/uuid.js"
import { copyInto, reading } from "./copy.js"
import { causeOf } from "./Driver.js"
import { openStore } from "./open.js"
import { makeStore, type Store } from "./Store.js"
import { sqliteDriver } from "./sqlite.js"

const useWal = (store: Store) => store.patiently(store.driver.prepareNew)

/** Reads every page of the backup into a draft in this release's format, so that a bad one is found out first. */
const stage = (backup: string, draft: string) =>
  Effect.try(() => reading(backup, (database) => copyInto(database, draft))).pipe(
    Effect.mapError(({ error }) => error as Error),
    Effect.zipRight(Effect.scoped(Effect.flatMap(openStore({ path: draft }, { create: false }), useWal))),
    Effect.mapError(
      ({ message }) =>
        new Refused({
          code: "bad_backup",
          message: `Cannot restore ${backup}: ${message.replaceAll(draft, "it")}`,
          hint: "The store is unchanged. See the other backups with: chaotic backup --list"
        })
    )
  )

/** Waiters hold cursors and agents hold issue numbers, so neither may be given out a second time. */
const carryNumbersOver = (live: Database.Database, draft: Database.Database) => {
  const raise = draft.prepare(`
    insert into counters (team_id, name, value) select id, @name, @value from teams where id = @team_id
    on conflict (team_id, name) do update set value = max(value, excluded.value)`)
  for (const counter of live.prepare("select team_id, name, value from counters").all()) raise.run(counter)
  // A row of no team holds each log's place.
  const markers = { events: { id: uuid(), activity_type: "restored" }, notices: { frame: "{}" } }
  for (const [table, marker] of Object.entries(markers)) {
    const seq = live.prepare(`select coalesce(max(seq), 0) from ${table}`).pluck().get()
    const row = { ...marker, seq, team_id: "", created_at: timestamp(Date.now()) }
    const columns = Object.keys(row)
    draft.prepare(`insert or ignore into ${table} (${columns}) values (@${columns.join(", @")})`).run(row)
  }
}

/** Writes the draft's pages over the store's in one transaction, which every open connection sees as a commit. */
const overwrite = async (path: string, draftPath: string, keepAt: string, signal: AbortSignal) => {
  const draft = new Database(draftPath)
  let isKept = false
  try {
    await draft.backup(path, {
      // The first call comes once the write lock is held and before any page is copied, so no commit can fall
      // between the kept copy and the overwriting.
      progress: () => {
        signal.throwIfAborted()
        if (!isKept) {
          reading(path, (live) => {
            copyInto(live, keepAt)
            carryNumbersOver(live, draft)
          })
        }
        isKept = true
        return 4096
      }
    })
    // The library reports a lock that it could not take as a copy that is complete.
    if (!isKept) throw Object.assign(new Error("database is locked"), { code: "SQLITE_BUSY" })
  } catch (error) {
    fs.rmSync(keepAt, { force: true })
    throw error
  } finally {
    draft.close()
  }
}

const isUnreadable = (error: SqlError) => /^SQLITE_(CORRUPT|NOTADB|ERROR)/.test(causeOf(error).code ?? "")

/** For a store that is missing or too damaged to write to. Its log must go with it, or SQLite would replay it. */
const swap = (path: string, draft: string, keepAt: string) =>
  attempt("replace", path, () => {
    const existed = fs.existsSync(path)
    for (const suffix of ["-wal", "-shm", ""]) {
      if (fs.existsSync(path + suffix)) fs.renameSync(path + suffix, keepAt + suffix)
    }
    fs.renameSync(draft, path)
    return existed
  })

/** Replaces a SQLite store with a backup, and succeeds with whether there was a store to keep at `keepAt`. */
export const replaceStore = Effect.fnUntraced(function* (path: string, backup: string, keepAt: string) {
  const folder = yield* Effect.acquireRelease(
    attempt("write beside", path, () => fs.mkdtempSync(`${path}.restoring-`)),
    (folder) => Effect.sync(() => fs.rmSync(folder, { recursive: true, force: true }))
  )
  const draft = join(folder, "draft.db")
  yield* stage(backup, draft)
  if (!fs.existsSync(path)) return yield* swap(path, draft, keepAt)

  const isOverwritten = yield* Effect.scoped(
    Effect.flatMap(sqliteDriver(path, { create: false }), (driver) =>
      Effect.tryPromise({
        try: (signal) => overwrite(path, draft, keepAt, signal),
        catch: (cause) => new SqlError({ cause })
      }).pipe(
        Effect.tap(driver.announce),
        Effect.as(true),
        Effect.catchIf(isUnreadable, () => Effect.succeed(false)),
        makeStore(driver).patiently
      )
    )
  )
  return isOverwritten || (yield* swap(path, draft, keepAt))
}, Effect.scoped)
