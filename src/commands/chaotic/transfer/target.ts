import { existsSync } from "node:fs"
import * as Effect from "effect/Effect"
import type { StoreLocation } from "../../../engine/store/open.js"
import { inMemory } from "../../../engine/store/sqlite.js"
import type { LocalSession } from "../../../schemas/chaotic/session.js"
import { noTracker } from "../../../services/chaotic/connect.js"
import { selectTracker } from "../../../services/chaotic/settings/selection.js"
import { openTransfer } from "../../../services/chaotic/transfer/Transfer.js"
import { Flag } from "../../kernel/Param.js"
import { type StoreFlags, storeToServe } from "../serve.js"
import { projectFlag } from "../shared.js"

export const targetFlags = {
  project: projectFlag,
  store: Flag.text("--store", "Work on this store's file instead of the tracker in use here"),
  databaseUrl: Flag.secret("--database-url", "Work on this PostgreSQL database as on a local store")
}

/** The import of a whole store makes the store that it goes into. Its dry run makes no file, and tries one in memory. */
type Creation = "never" | "if missing" | "in memory"

const openStore = (location: StoreLocation, session: LocalSession, creation: Creation) => {
  const isImagined = creation === "in memory" && "path" in location && !existsSync(location.path)
  return openTransfer(isImagined ? { path: inMemory } : location, session, creation !== "never")
}

/** The tracker in use, or the store that the flags name. */
export const openTarget = Effect.fnUntraced(function* (flags: StoreFlags, creation: Creation = "never") {
  const selection = yield* selectTracker()
  if (flags.store !== undefined || flags.databaseUrl || (creation !== "never" && selection.kind === "none")) {
    return yield* openStore(yield* storeToServe(flags), { asOwner: true, soleProject: true }, creation)
  }
  if (selection.kind === "local") return yield* openStore({ path: selection.store }, selection.session, creation)
  if (selection.kind === "none") return yield* noTracker()
  const { withServer } = yield* Effect.promise(() => import("../../../services/chaotic/openServer.js"))
  const { remoteTransfer } = yield* Effect.promise(() => import("../../../services/chaotic/transfer/remote.js"))
  return yield* withServer(selection.config.url, (url) => remoteTransfer(url, selection.session))
})
