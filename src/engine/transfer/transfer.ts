import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import { Forbidden, type TrackerError } from "../../schemas/chaotic/errors.js"
import type { Header, ImportReport } from "../../schemas/chaotic/transfer.js"
import { requireAdmin } from "../access.js"
import { resolveProject } from "../projects/projects.js"
import type { Db, Steps, Tx, Work } from "../Tx.js"
import { exportCsv } from "./csv.js"
import { respectingGates } from "./gates.js"
import { makeIssueImport } from "./issues/context.js"
import { importIssues } from "./issues/index.js"
import { survey } from "./issues/survey.js"
import { headerOf, reading } from "./lines.js"
import { makeRemarks, type Remarks } from "./merge.js"
import { exportRows } from "./rows/export.js"
import { importRows } from "./rows/import.js"
import { compactIndex } from "./searchIndex.js"

// Imports and exports are too large to be operations of the contract, whose input and output are each one value.

export interface ImportOptions {
  /** The current one by default. */
  readonly project?: string
  readonly dryRun?: boolean
  /** Told how many records have been written. */
  readonly onProgress?: (records: number) => void
}

export interface ExportOptions {
  readonly project?: string
  /** `store` is every team's everything, with the hashes of passwords and keys. */
  readonly what: "jsonl" | "csv" | "store"
}

/** The project that the caller may import into. */
export const importTarget = Effect.fnUntraced(function* (tx: Tx, named?: string) {
  const project = yield* resolveProject(tx, named)
  yield* requireAdmin(tx, project.team_id, "import")
  return project
})

/** A whole store is open only to a process that could copy its file, and not to a named agent even there. */
const requireWholeStore = ({ session }: Steps, action: string) =>
  session.asOwner && (session.agent === undefined || session.agentHasOwnerRights)
    ? Effect.void
    : Effect.fail(
        new Forbidden({
          code: "forbidden",
          message: `Only the store's owner can ${action} a whole store, and only on the store itself.`,
          hint: "Run it where the store is, with --store PATH or --database-url URL."
        })
      )

type Counts = Omit<ImportReport, "skipped" | "warnings">

/** Runs an import in one write, which a dry run takes back at the very end. */
const allOrNothing = <Context extends Db>(
  inWrite: <A>(kind: "write", body: (context: Context) => Work<A>) => Effect.Effect<A, TrackerError>,
  { dryRun }: ImportOptions,
  body: (context: Context, remarks: Remarks) => Work<Counts>
) =>
  inWrite("write", (context) =>
    Effect.gen(function* () {
      const { sql } = context
      const remarks = makeRemarks()
      if (dryRun) yield* sql`savepoint dry_run`
      const counts = yield* body(context, remarks)
      if (dryRun) yield* sql`rollback to savepoint dry_run`
      return { ...counts, skipped: remarks.skipped, warnings: remarks.warnings }
    })
  )

const countsOf = (records: NonNullable<ImportReport["records"]>): Counts => ({
  ...(records.issues ?? { created: 0, updated: 0, unchanged: 0 }),
  records
})

const mergeFile = Effect.fnUntraced(function* (steps: Steps, path: string, options: ImportOptions) {
  const { onProgress = () => {} } = options
  const header: Header = yield* reading(() => headerOf(path))
  if (header.scope === "store") {
    yield* requireWholeStore(steps, "import")
    const target = { mayChangeGates: steps.session.agent === undefined }
    return yield* allOrNothing(steps.asNobody, options, (db, remarks) =>
      Effect.map(importRows(db, path, header, target, remarks, onProgress), countsOf)
    )
  }
  if (header.scope === "project") {
    return yield* allOrNothing(steps.asCaller, options, (tx, remarks) =>
      importTarget(tx, options.project).pipe(
        Effect.flatMap((project) =>
          respectingGates(
            tx,
            project.id,
            importRows(tx, path, header, { project, mayChangeGates: !tx.caller.isAgent }, remarks, onProgress)
          )
        ),
        Effect.map(countsOf)
      )
    )
  }
  const twins = makeRemarks()
  const sightings = yield* reading((signal) => survey(path, twins, signal))
  const report = yield* allOrNothing(steps.asCaller, options, (tx, remarks) =>
    Effect.gen(function* () {
      const project = yield* importTarget(tx, options.project)
      const context = yield* makeIssueImport(tx, project, header.source, remarks)
      return yield* respectingGates(tx, project.id, importIssues(context, path, sightings, onProgress))
    })
  )
  return { ...report, skipped: [...twins.skipped, ...report.skipped] }
})

/** Imports a file of our own JSON lines, which must stay as it is until this ends. */
export const importFile = (steps: Steps, path: string, options: ImportOptions) =>
  Effect.tap(mergeFile(steps, path, options), ({ created, updated }) =>
    options.dryRun ? Effect.void : compactIndex(steps, created + updated)
  )

/** Carries the writer's failure through the transaction, which knows only the tracker's. */
class WriteFailed<E> extends Data.Class<{ readonly error: E }> {}

/** Writes one state of a project or of the store, a piece at a time. */
export const exportTo = <E>(
  steps: Steps,
  options: ExportOptions,
  write: (text: string) => Effect.Effect<unknown, E>
) => {
  const send = (text: string) => Effect.mapError(write(text), (error) => new WriteFailed({ error }))
  const outcome = <F>(exporting: Effect.Effect<void, F | WriteFailed<E>>) =>
    Effect.catchAll(Effect.as(exporting, Effect.void as Effect.Effect<void, E>), (failure) =>
      failure instanceof WriteFailed ? Effect.succeed(Effect.fail(failure.error)) : Effect.fail(failure as F)
    )
  return Effect.flatten(
    options.what === "store"
      ? Effect.zipRight(
          requireWholeStore(steps, "export"),
          steps.asNobody("read", (db) => outcome(exportRows(db, undefined, send)))
        )
      : steps.asCaller("read", (tx) =>
          Effect.flatMap(resolveProject(tx, options.project), (project) =>
            outcome((options.what === "csv" ? exportCsv : exportRows)(tx, project, send))
          )
        )
  )
}
