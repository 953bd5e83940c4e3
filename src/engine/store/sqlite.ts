import * as fs from "node:fs"
import { dirname } from "node:path"
import * as Reactivity from "@effect/experimental/Reactivity"
import { SqlError } from "@effect/sql/SqlError"
import * as SqliteClient from "@effect/sql-sqlite-node/SqliteClient"
import * as Effect from "effect/Effect"
import { NotConfigured, Unavailable } from "../../schemas/chaotic/errors.js"
import { copyInto, makePrivateFile, reading } from "./copy.js"
import { causeOf, type Driver, type Hints, hintFor } from "./Driver.js"
import { shared } from "./shared.js"
import { makeTurns } from "./turns.js"

export const inMemory = ":memory:"

const hints: Hints = [
  [/^SQLITE_FULL|^ENOSPC/, "Free some space on its disk, then try again."],
  [/^STORE_MOVED/, "Restart the server, or whatever else has had it open since then."],
  [/^SQLITE_IOERR/, "Check its disk for free space and for faults."],
  [
    /^SQLITE_(READONLY|CANTOPEN|PERM)|^E(ACCES|ROFS|PERM)/,
    "The file and its folder must both be writable by this user."
  ],
  [/^SQLITE_(CORRUPT|NOTADB)/, "It is damaged, or is not a store. Check the path, or restore a backup."],
  [
    /^(MODULE_NOT_FOUND|ERR_DLOPEN_FAILED)/,
    "SQLite is not built for this Node. Install workgate again, adding --allow-scripts=better-sqlite3."
  ]
]

const explain = (path: string, cause: { readonly code?: string; readonly message: string }) =>
  new Unavailable({
    code: "store_error",
    message: `Cannot use the store ${path}: ${cause.message.split("\n")[0]}.`,
    hint: hintFor(hints, cause.code)
  })

const onDisk = <A>(call: () => Promise<A>) =>
  Effect.tryPromise({ try: () => call(), catch: (cause) => new SqlError({ cause }) })

const locate = (path: string, create: boolean) =>
  Effect.gen(function* () {
    if (!create && !fs.existsSync(path)) {
      const hint = "Make it with chaotic init, or correct the path."
      return yield* new NotConfigured({ code: "no_store", message: `There is no store at ${path}.`, hint })
    }
    return yield* Effect.try({
      try: () => {
        // Closing any descriptor of a file drops this process's locks on it, so one that exists is never opened here.
        if (create && !fs.existsSync(path)) {
          fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
          makePrivateFile(path)
        }
        return fs.realpathSync.native(path)
      },
      catch: (cause) => explain(path, cause as Error)
    })
  })

/** SQLite goes on using a file that has lost its name, where nobody would find what is written. */
const stillInPlace = (filename: string) => {
  const inode = () => fs.statSync(filename, { bigint: true, throwIfNoEntry: false })?.ino
  const opened = inode()
  return Effect.try({
    try: () => {
      if (inode() === opened) return
      throw Object.assign(new Error("its file was replaced or removed while it was open"), { code: "STORE_MOVED" })
    },
    catch: (cause) => new SqlError({ cause })
  })
}

export const sqliteDriver = Effect.fnUntraced(function* (path: string, options: { readonly create: boolean }) {
  const filename = path === inMemory ? path : yield* locate(path, options.create)
  // Waiters make this file and watch it; writers touch it after each commit.
  const wakeFile = `${filename}-wake`
  const sql = yield* SqliteClient.make({ filename, disableWAL: true }).pipe(
    Effect.provideServiceEffect(Reactivity.Reactivity, Reactivity.make),
    Effect.catchAllDefect((cause) => explain(path, cause as Error))
  )

  const inTurn = makeTurns(1)
  const reserve = path === inMemory ? sql.reserve : Effect.zipRight(stillInPlace(filename), sql.reserve)

  let syncLog: (() => Promise<void>) | undefined

  // `synchronous = full` only adds a sync of the write-ahead log to each commit, during which the whole server stands
  // still. Made on the thread pool instead, it still comes before the reply, and one covers many commits.
  const tuneForServing = Effect.gen(function* () {
    const [mode] = yield* sql<{ journal_mode: string }>`pragma journal_mode`
    if (mode?.journal_mode !== "wal" || syncLog) return
    const log = yield* Effect.acquireRelease(
      onDisk(() => fs.promises.open(`${filename}-wal`, "r+")),
      (log) =>
        Effect.ignore(uncached("pragma synchronous = full")).pipe(
          Effect.andThen(() => {
            syncLog = undefined
            return log.close()
          }),
          Effect.ignore
        )
    )
    syncLog = shared(() => log.datasync())
    yield* uncached("pragma synchronous = normal")
    // A checkpoint does sync on the event loop, and by default one is due every few dozen writes.
    yield* uncached("pragma wal_autocheckpoint = 8000")
  })

  const driver: Driver = {
    sql,
    dialect: "sqlite",
    location: path,
    withConnection: (_kind, use) => inTurn(Effect.scoped(Effect.flatMap(reserve, use))),
    beginRead: "begin",
    beginWrite: "begin immediate",
    commitWrite: "commit",
    isBusy: (error) => /^SQLITE_(BUSY|PROTOCOL)/.test(causeOf(error).code ?? ""),
    explain: (error) => explain(path, causeOf(error)),
    // SQLite's own busy wait would block the event loop, timeouts and signals included. A statement that failed to
    // prepare stays failed in the client's cache, so what reads the schema for the first time must not be cached.
    configure: Effect.zipRight(sql`pragma busy_timeout = 0`, uncached("pragma synchronous = full")),
    prepareNew: uncached("pragma journal_mode = wal"),
    tableNames: sql`select name from sqlite_master where type = 'table'`,
    backUp: (label) =>
      Effect.try({
        try: () => reading(filename, (database) => copyInto(database, `${filename}.${label}`)),
        catch: (cause) => new SqlError({ cause })
      }),
    tuneForServing,
    flush: Effect.suspend(() => (syncLog ? onDisk(syncLog) : Effect.void)),
    announce: () => {
      try {
        if (fs.existsSync(wakeFile)) fs.writeFileSync(wakeFile, ".", { flag: "r+" })
      } catch {
        // The write is committed, and waiters also poll.
      }
    },
    watch: (onChange) =>
      path === inMemory
        ? Effect.void
        : Effect.ignore(
            Effect.acquireRelease(
              Effect.try(() => {
                makePrivateFile(wakeFile)
                return fs.watch(wakeFile, onChange).on("error", onChange)
              }),
              (watcher) => Effect.sync(() => watcher.close())
            )
          )
  }
  return driver

  function uncached(statement: string) {
    return Effect.catchAllDefect(sql.unsafe(statement).unprepared, (cause) => new SqlError({ cause }))
  }
})
