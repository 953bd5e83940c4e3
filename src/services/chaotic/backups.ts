import * as fs from "node:fs"
import { basename, dirname, join } from "node:path"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { requirePerson } from "../../engine/access.js"
import { openEngine } from "../../engine/Engine.js"
import { makePrivateFile } from "../../engine/store/copy.js"
import { openStore } from "../../engine/store/open.js"
import { attempt } from "../../schemas/attempt.js"
import { NotFound, Refused } from "../../schemas/chaotic/errors.js"
import type { LocalSession } from "../../schemas/chaotic/session.js"
import { uuid } from "../../schemas/uuid.js"
import { Files } from "../Files.js"

// Backups of a SQLite store, which lie beside it as `<store>.backup-<stamp>`. Each function takes the store's path.

export interface Backup {
  /** `YYYYMMDD-HHMMSS` in UTC, followed by `-2`, `-3` and so on within one second. */
  readonly stamp: string
  readonly path: string
  readonly bytes: number
}

export const backupsKept = 5

const stampedCopies = Effect.fnUntraced(function* (store: string, kind: "backup" | "replaced") {
  const files = yield* Files
  const prefix = `${basename(store)}.${kind}-`
  const copies: Array<Backup> = []
  for (const { name } of yield* files.list(dirname(store))) {
    const stamp = name.slice(prefix.length)
    if (!name.startsWith(prefix) || !/^\d{8}-\d{6}(-\d+)?$/.test(stamp)) continue
    const path = join(dirname(store), name)
    copies.push({ stamp, path, bytes: (yield* files.stat(path))?.size ?? 0 })
  }
  return copies.sort((a, b) => b.stamp.localeCompare(a.stamp, "en", { numeric: true }))
})

const nextCopy = Effect.fnUntraced(function* (store: string, kind: "backup" | "replaced") {
  const time = new Date(yield* Clock.currentTimeMillis).toISOString()
  const second = time.replace(/[-:]|\..*/g, "").replace("T", "-")
  const latest = (yield* stampedCopies(store, kind)).find(({ stamp }) => stamp.startsWith(second))
  const stamp = latest ? `${second}-${Number(latest.stamp.split("-")[2] ?? 1) + 1}` : second
  return { stamp, path: `${store}.${kind}-${stamp}` }
})

/** Newest first. */
export const listBackups = (store: string) => stampedCopies(store, "backup")

/** Copies one state of the store, while others go on writing, to a private file that appears only once it is whole. */
export const copyStore = Effect.fnUntraced(function* (store: string, path: string) {
  if (fs.existsSync(path)) {
    const hint = "Name a new file, or remove that one first."
    return yield* new Refused({ code: "already_exists", message: `${path} already exists.`, hint })
  }
  const { driver, patiently } = yield* openStore({ path: store }, { create: false })
  const draft = `${path}.${uuid()}.tmp`
  yield* Effect.acquireRelease(
    attempt("write", path, () => makePrivateFile(draft)),
    () => Effect.sync(() => fs.rmSync(draft, { force: true }))
  )
  yield* patiently(driver.sql`vacuum into ${draft}`)
  return yield* attempt("write", path, () => {
    fs.renameSync(draft, path)
    return { path, bytes: fs.statSync(path).size }
  })
}, Effect.scoped)

/** Makes a stamped backup, then removes all but the newest `keep`. */
export const backUp = Effect.fnUntraced(function* (store: string, keep: number = backupsKept) {
  const { stamp, path } = yield* nextCopy(store, "backup")
  const { bytes } = yield* copyStore(store, path)
  // The new one stays even if the clock has been set back.
  const removed = (yield* listBackups(store)).filter((other) => other.path !== path).slice(keep - 1)
  for (const old of removed) yield* (yield* Files).remove(old.path)
  return { stamp, path, bytes, removed: removed.map((old) => old.path) }
})

/** The path of the backup with that stamp, or of the newest for `latest`. */
export const findBackup = Effect.fnUntraced(function* (store: string, stamp: string) {
  const found = (yield* listBackups(store)).find((backup) => stamp === "latest" || backup.stamp === stamp)
  if (found) return found.path
  const message = stamp === "latest" ? `${store} has no backups.` : `No backup matches "${stamp}".`
  return yield* new NotFound({ code: "not_found", message, hint: "See: chaotic backup --list" })
})

/**
 * An old backup would take away every gate set since, so restoring one is for a person. A store that cannot be read
 * has no gates left and cannot tell who is calling, so anyone may mend it.
 */
export const requireRightToRestore = (store: string, session: LocalSession) =>
  openEngine({ path: store }).pipe(
    Effect.flatMap(({ stepsFor }) => stepsFor(session).asCaller("read", (tx) => requirePerson(tx, "restore a backup"))),
    Effect.scoped,
    Effect.catchIf(
      ({ _tag, code }) => _tag === "NotConfigured" || (_tag === "Unavailable" && code !== "store_busy"),
      () => Effect.void
    )
  )

/**
 * Replaces the store with a backup, even while other processes have it open. What it held is kept at `replaced`,
 * which is never removed and can itself be restored.
 */
export const restoreBackup = Effect.fnUntraced(function* (store: string, backup: string) {
  const { replaceStore } = yield* Effect.promise(() => import("../../engine/store/replace.js"))
  const { path } = yield* nextCopy(store, "replaced")
  return { store, restored: backup, replaced: (yield* replaceStore(store, backup, path)) ? path : null }
})
