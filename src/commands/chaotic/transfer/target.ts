import { existsSync } from "node:fs"
import * as Effect from "effect/Effect"
import { inMemory } from "../../../engine/store/sqlite.js"
import { Refused } from "../../../schemas/chaotic/errors.js"
import type { LocalSession } from "../../../schemas/chaotic/session.js"
import type { StoreLocation } from "../../../schemas/chaotic/storeLocation.js"
import { noTracker } from "../../../services/chaotic/connect.js"
import { selectNamedStore, selectTracker } from "../../../services/chaotic/settings/selection.js"
import { openTransfer } from "../../../services/chaotic/transfer/Transfer.js"
import { Flag } from "../../kernel/Param.js"
import { projectFlag } from "../shared.js"
import { databaseUrlFlag, localStorePath, locateStore, type StoreFlags } from "../storeFlags.js"

export const targetFlags = {
  project: projectFlag,
  store: Flag.text("--store", "Work on this store's file instead of the tracker in use here"),
  databaseUrl: databaseUrlFlag
}

/** The import of a whole store makes the store that it goes into. Its dry run makes no file, and tries one in memory. */
type Creation = "never" | "if missing" | "in memory"

const openStore = (location: StoreLocation, session: LocalSession, creation: Creation) => {
  const isImagined = creation === "in memory" && "path" in location && !existsSync(location.path)
  return openTransfer(isImagined ? { path: inMemory } : location, session, creation !== "never")
}

const notThroughServer = Effect.fnUntraced(function* (reason: string) {
  return yield* new Refused({
    code: "unsupported",
    message: `A whole store does not move through a server, and one is in use here because ${reason}.`,
    hint: `Run this where the store is, and add --store ${yield* localStorePath(undefined)} or --database-url URL.`
  })
})

/** The tracker in use, or the store that the flags name. */
export const openTarget = Effect.fnUntraced(function* (
  flags: StoreFlags,
  isWholeStore: boolean,
  creation: Creation = "never"
) {
  const named = flags.store !== undefined || flags.databaseUrl ? yield* locateStore(flags) : undefined
  if (named && !("path" in named)) return yield* openStore(named, { asOwner: true, soleProject: true }, creation)
  const selection = named ? yield* selectNamedStore(named.path) : yield* selectTracker()
  if (selection.kind === "local") return yield* openStore({ path: selection.store }, selection.session, creation)
  if (selection.kind === "server" && isWholeStore) return yield* notThroughServer(selection.reason)
  if (creation !== "never")
    return yield* openStore({ path: yield* localStorePath(undefined) }, { asOwner: true }, creation)
  if (selection.kind === "none") return yield* noTracker()
  const { withServer } = yield* Effect.promise(() => import("../../../services/chaotic/openServer.js"))
  const { remoteTransfer } = yield* Effect.promise(() => import("../../../services/chaotic/transfer/remote.js"))
  return yield* withServer(selection.config.url, (url) => remoteTransfer(url, selection.session))
})
