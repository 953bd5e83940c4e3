import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { type Engine, type EngineOptions, openEngine } from "../../engine/Engine.js"
import type { LocalSession } from "../../schemas/chaotic/session.js"
import type { StoreLocation } from "../../schemas/chaotic/storeLocation.js"
import { makeTracker, Tracker } from "./Tracker.js"

/** One caller's view of an open engine. Any number of callers can share one. */
export const trackerOver = (engine: Engine, session: LocalSession) =>
  makeTracker((name, input, options) => engine.call(session, name, input, options))

export const openEmbedded = (location: StoreLocation, session: LocalSession, options?: EngineOptions) =>
  Effect.map(openEngine(location, options), (engine) => trackerOver(engine, session))

const asOwner: LocalSession = { asOwner: true, soleProject: true }

/** The tracker in this process, on a store that exists. With no credential in the session, it acts for the owner. */
export const layerEmbedded = (location: StoreLocation, session?: LocalSession) =>
  Layer.scoped(Tracker, openEmbedded(location, { ...asOwner, ...session }))

/** A new tracker with one project, kept in memory and gone with the layer. */
export const layerMemory = (project: { readonly key: string }, session?: LocalSession) =>
  Layer.scoped(
    Tracker,
    Effect.tap(openEmbedded({ path: ":memory:" }, { ...asOwner, ...session }, { create: true }), (tracker) =>
      tracker.call("accounts.setUp", { owner: "owner", name: project.key, key: project.key })
    )
  )
