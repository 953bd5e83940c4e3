import * as Effect from "effect/Effect"
import { Refused } from "../../../schemas/chaotic/errors.js"
import { shownUrl } from "../../../schemas/chaotic/wire.js"
import { dim } from "../../../schemas/view.js"
import * as Backups from "../../../services/chaotic/backups.js"
import * as Reinstall from "../../../services/chaotic/system/reinstall.js"
import { ownService, startService } from "../../../services/chaotic/system/service.js"
import { findSupervisor } from "../../../services/chaotic/system/supervisors.js"
import { confirm } from "../../../services/Input.js"
import { note } from "../../../services/Output.js"
import { command } from "../../kernel/Command.js"
import { Flag } from "../../kernel/Param.js"
import { backedUpView, backupsView, restoredView, restoreNamed } from "../backup.js"
import { done } from "../shared.js"
import { sourceFlags } from "../upgrade.js"

const unsupported = (message: string, hint: string) => new Refused({ code: "unsupported", message, hint })

const onPostgres = "The server's data is in PostgreSQL, which has its own tools for backups."

export const backup = command({
  summary: "Copy the server's store while it runs, or list or restore the copies",
  example: "chaotic system backup",
  params: {
    list: Flag.boolean("--list", "List the backups instead, newest first"),
    restore: Flag.text("--restore", "Restore the backup with this stamp, or latest")
  },
  run: ({ list, restore }) =>
    Effect.gen(function* () {
      const { store } = yield* ownService
      if (store === null) return yield* unsupported(onPostgres, "Use pg_dump.")
      if (list) return yield* Backups.listBackups(store)
      return restore === undefined ? yield* Backups.backUp(store) : yield* restoreNamed(store, restore)
    }),
  text: (result) => {
    if (Array.isArray(result)) return backupsView(result)
    return "restored" in result ? restoredView(result) : backedUpView(result)
  }
})

export const upgrade = command({
  summary: "Back up, reinstall and restart the server, and undo it all if it does not come up",
  example: "chaotic system upgrade --from ./workgate-0.2.0.tgz --yes",
  params: {
    ...sourceFlags,
    noBackup: Flag.boolean("--no-backup", "Make no backup first"),
    fakeInitial: Flag.boolean("--fake-initial", "Refused: a store records its own format").hidden()
  },
  run: ({ noBackup, fakeInitial, ...wanted }) =>
    Effect.gen(function* () {
      if (fakeInitial) {
        const message = "--fake-initial was for the Python server's migrations. A store records its own format."
        return yield* unsupported(message, "Leave it out.")
      }
      const { store } = yield* ownService
      if (store === null && !noBackup) return yield* unsupported(onPostgres, "Run pg_dump, then add --no-backup.")
      const plan = yield* Reinstall.planReinstall(wanted)
      const installation = Reinstall.globalInstallation()
      if (installation === undefined) {
        const message = "This workgate was not installed with npm install --global, so npm cannot replace it."
        return yield* unsupported(message, "Update it as you installed it, then stop and start the server.")
      }
      const supervisor = yield* findSupervisor
      const source = shownUrl(plan.source)
      yield* confirm(`Stop the server and reinstall it from ${source}?`)

      const restoreCode = yield* Reinstall.keepCopy(installation.folder)
      const running = yield* supervisor.isRunning
      const restart = running ? startService : Effect.void
      const undo =
        <E, R>(step: Effect.Effect<unknown, E, R>) =>
        () =>
          Effect.ignore(step)
      yield* supervisor.stop
      const backup = yield* Effect.gen(function* () {
        const backup = store === null || noBackup ? null : (yield* Backups.backUp(store)).path
        const restoreData = store !== null && backup !== null ? Backups.restoreBackup(store, backup) : Effect.void
        yield* Effect.onError(Reinstall.install(plan), undo(restoreCode))
        // The new release may have changed the store's format before it failed.
        yield* Effect.onError(restart, undo(Effect.all([supervisor.stop, restoreCode, restoreData])))
        return backup
      }).pipe(Effect.onError(undo(Effect.zipRight(restart, note("The earlier release is back in place.")))))
      yield* Reinstall.rememberSource(plan)
      return { upgraded: true, source, backup, running }
    }),
  text: ({ source, backup }) => [
    done("Upgraded", `from ${source}`),
    backup && dim(`The store was backed up to ${backup}`)
  ]
})
