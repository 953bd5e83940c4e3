import * as Effect from "effect/Effect"
import { type Engine, openEngine } from "../../../engine/Engine.js"
import { type ExportOptions, exportTo, type ImportOptions, importFile } from "../../../engine/transfer/transfer.js"
import type { TrackerError } from "../../../schemas/chaotic/errors.js"
import type { LocalSession } from "../../../schemas/chaotic/session.js"
import type { StoreLocation } from "../../../schemas/chaotic/storeLocation.js"
import type { ImportReport } from "../../../schemas/chaotic/transfer.js"
import type { FileError } from "../../../schemas/usage.js"

/** Imports into and exports from a tracker, whichever backing stands behind it. */
export interface Transfer {
  /** Takes a file that `prepareImport` made. */
  readonly importFile: (path: string, options: ImportOptions) => Effect.Effect<ImportReport, TrackerError | FileError>
  readonly exportTo: <E>(
    options: ExportOptions,
    write: (text: string) => Effect.Effect<unknown, E>
  ) => Effect.Effect<void, TrackerError | E>
}

export const transferOver = (engine: Engine, session: LocalSession): Transfer => ({
  importFile: (path, options) => importFile(engine.stepsFor(session), path, options),
  exportTo: (options, write) => exportTo(engine.stepsFor(session), options, write)
})

export const openTransfer = (location: StoreLocation, session: LocalSession, create = false) =>
  Effect.map(openEngine(location, { create }), (engine) => transferOver(engine, session))
