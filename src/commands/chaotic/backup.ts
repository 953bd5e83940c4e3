import { resolve } from "node:path"
import * as Effect from "effect/Effect"
import { Refused } from "../../schemas/chaotic/errors.js"
import { dim, table, type View } from "../../schemas/view.js"
import * as Backups from "../../services/chaotic/backups.js"
import { noTracker } from "../../services/chaotic/connect.js"
import { selectNamedStore, selectTracker } from "../../services/chaotic/settings/selection.js"
import { Files } from "../../services/Files.js"
import { Host } from "../../services/Host.js"
import { confirm } from "../../services/Input.js"
import { command } from "../kernel/Command.js"
import { Arg, Flag } from "../kernel/Param.js"
import { done } from "./shared.js"

const storeFlag = Flag.text("--store", "The store's file (default: the one in use here)")

const storeInUse = Effect.fnUntraced(function* (named: string | undefined) {
  if (named !== undefined) return resolve((yield* Host).cwd, named)
  const selection = yield* selectTracker()
  if (selection.kind === "local") return selection.store
  if (selection.kind === "none") return yield* noTracker()
  return yield* new Refused({
    code: "unsupported",
    message: `Backups are made beside a local store, and a server is in use here because ${selection.reason}.`,
    hint: "Run this on the server's machine with --store PATH, or save the project with: chaotic export -o FILE"
  })
})

export const backupsView = (backups: ReadonlyArray<Backups.Backup>): View =>
  backups.length === 0
    ? "No backups."
    : table(backups, {
        Stamp: ({ stamp }) => stamp,
        Size: ({ bytes }) => `${(bytes / 1e6).toFixed(1)} MB`,
        File: ({ path }) => path
      })

export const backedUpView = ({ path, removed }: { path: string; removed: ReadonlyArray<string> }): View => [
  done("Backed up", `to ${path}`),
  removed.map((old) => dim(`Removed ${old}`))
]

/** Asks, then restores the backup with that stamp or in that file. */
export const restoreNamed = Effect.fnUntraced(function* (store: string, name: string) {
  const file = resolve((yield* Host).cwd, name)
  const isFile = name !== "latest" && (yield* (yield* Files).stat(file))?.isFile()
  const backup = isFile ? file : yield* Backups.findBackup(store, name)
  yield* Backups.requireRightToRestore(store, (yield* selectNamedStore(store)).session)
  yield* confirm(`Replace every team and project in ${store} with ${backup}?`)
  return yield* Backups.restoreBackup(store, backup)
})

export const restoredView = ({ restored, replaced }: { restored: string; replaced: string | null }): View => [
  done("Restored", restored),
  replaced && dim(`What it replaced is kept. To undo: chaotic restore ${replaced}`)
]

export const backup = command({
  summary: "Copy the local store, even while it is in use",
  example: "chaotic backup --keep 10",
  params: {
    list: Flag.boolean("--list", "List the backups instead, newest first"),
    keep: Flag.integer("--keep", "Remove all but this many of the newest", { min: 1 }).default(Backups.backupsKept),
    output: Flag.text("-o, --output", "Copy to this new file instead of beside the store, and remove nothing"),
    store: storeFlag
  },
  run: ({ list, keep, output, store: named }) =>
    Effect.gen(function* () {
      const store = yield* storeInUse(named)
      if (list) return yield* Backups.listBackups(store)
      if (output === undefined) return yield* Backups.backUp(store, keep)
      return { ...(yield* Backups.copyStore(store, resolve((yield* Host).cwd, output))), stamp: null, removed: [] }
    }),
  text: (result) => (Array.isArray(result) ? backupsView(result) : backedUpView(result))
})

export const restore = command({
  summary: "Replace the local store with a backup, keeping what it replaces",
  example: "chaotic restore latest",
  params: { backup: Arg.text("backup", "A stamp from chaotic backup --list, latest, or a file"), store: storeFlag },
  run: ({ backup, store }) => Effect.flatMap(storeInUse(store), (store) => restoreNamed(store, backup)),
  text: restoredView
})
