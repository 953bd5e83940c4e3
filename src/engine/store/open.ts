import * as Effect from "effect/Effect"
import type { StoreLocation } from "../../schemas/chaotic/storeLocation.js"
import { migrate } from "../migrations/migrate.js"
import { makeStore } from "./Store.js"

/** Opens a store in this release's format. Without `create`, one that is missing or empty is an error. */
export const openStore = Effect.fnUntraced(function* (location: StoreLocation, options: { readonly create: boolean }) {
  const driver =
    "path" in location
      ? yield* (yield* Effect.promise(() => import("./sqlite.js"))).sqliteDriver(location.path, options)
      : yield* (yield* Effect.promise(() => import("./postgres.js"))).postgresDriver(location.databaseUrl)
  const store = makeStore(driver)
  yield* store.patiently(driver.configure)
  yield* migrate(store, options)
  return store
})
