import { resolve } from "node:path"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import { readDatabaseUrl } from "../../schemas/chaotic/storeLocation.js"
import { UsageError } from "../../schemas/usage.js"
import { defaultStorePath, nearestBinding } from "../../services/chaotic/settings/bindings.js"
import { locateFolder } from "../../services/chaotic/settings/folder.js"
import { Host } from "../../services/Host.js"
import { Flag } from "../kernel/Param.js"

// `--store` and `--database-url`, for the commands that open a store themselves instead of the tracker in use.

export interface StoreFlags {
  readonly store: string | undefined
  readonly databaseUrl: Redacted.Redacted | undefined
}

export const storeToServeFlag = Flag.text(
  "--store",
  "The store's file (default: this folder's, else the default store)"
)
export const databaseUrlFlag = Flag.secret("--database-url", "Work on this PostgreSQL database as on a local store")

/** A configured server is beside the point here: it may well be this one. */
export const localStorePath = Effect.fnUntraced(function* (named: string | undefined) {
  const { env, cwd } = yield* Host
  const binding = yield* nearestBinding(yield* locateFolder)
  return resolve(cwd, named ?? (env.CHAOTIC_STORE || binding.store || (yield* defaultStorePath)))
})

/** The store that the flags name, or else the `DATABASE_URL` setting, or else the local one. */
export const locateStore = Effect.fnUntraced(function* (flags: StoreFlags, databaseSetting?: string) {
  if (flags.store !== undefined && flags.databaseUrl) {
    return yield* new UsageError({ message: "Give --store or --database-url, not both." })
  }
  const location = flags.databaseUrl
    ? yield* readDatabaseUrl("--database-url", Redacted.value(flags.databaseUrl))
    : flags.store === undefined && databaseSetting
      ? yield* readDatabaseUrl("DATABASE_URL", databaseSetting)
      : { path: flags.store }
  return "path" in location ? { path: yield* localStorePath(location.path) } : location
})
