import { createReadStream } from "node:fs"
import { resolve } from "node:path"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { type Remark, sources } from "../../../schemas/chaotic/transfer.js"
import { FileError } from "../../../schemas/usage.js"
import { bold, dim, line, table, type View } from "../../../schemas/view.js"
import { dateOrders } from "../../../services/chaotic/transfer/dates.js"
import { spoolStream } from "../../../services/chaotic/transfer/spool.js"
import { readMapping } from "../../../services/chaotic/transfer/vocabulary.js"
import { Files } from "../../../services/Files.js"
import { Host } from "../../../services/Host.js"
import { note } from "../../../services/Output.js"
import { Stdio } from "../../../services/Stdio.js"
import { command } from "../../kernel/Command.js"
import { Arg, Flag } from "../../kernel/Param.js"
import { done } from "../shared.js"
import { openTarget, targetFlags } from "./target.js"

/** A file is read more than once, so what comes through a pipe is saved first. */
const rereadable = Effect.fnUntraced(function* (named: string) {
  const path = resolve((yield* Host).cwd, named)
  const stat = named === "-" ? undefined : yield* (yield* Files).stat(path)
  if (stat?.isFile() || stat?.isDirectory()) return path
  const cannot = (why: unknown) =>
    new FileError({ path, message: `Cannot read ${named}: ${why}.`, hint: "Check the path." })
  if (named !== "-" && stat === undefined) return yield* cannot("there is no such file")
  const bytes: AsyncIterable<Uint8Array> = named === "-" ? (yield* Stdio).stdin() : createReadStream(path)
  return yield* spoolStream(Stream.fromAsyncIterable(bytes, cannot))
})

/** Says on stderr how far a long import has come. A short one ends before the first word. */
const showProgress = Effect.gen(function* () {
  let status = "Reading"
  yield* Effect.forkScoped(
    Effect.forever(
      Effect.delay(
        Effect.suspend(() => note(dim(`${status}…`))),
        "2 seconds"
      )
    )
  )
  return (step: string) => (records?: number) => {
    status = records === undefined ? step : `${step}: ${records.toLocaleString("en")} records`
  }
})

const examplesShown = 10

const remarksView = (title: string, remarks: ReadonlyArray<Remark>): View =>
  remarks.length > 0 && [
    "",
    bold(`${title} (${remarks.length})`),
    Object.values(Arr.groupBy(remarks, ({ code }) => code)).map((alike) => [
      alike
        .slice(0, examplesShown)
        .map(({ row, id, message }) => line("  ", row && dim(`${row} `), id && `${id}: `, message)),
      alike.length > examplesShown &&
        dim(`  and ${alike.length - examplesShown} more like these; --json lists them all`)
    ])
  ]

export const importCommand = command({
  summary: "Import issues from another tracker or an export, or a whole installation",
  example: "chaotic import .beads/issues.jsonl --dry-run",
  params: {
    path: Arg.text("path", "The file or Backlog.md folder (- for stdin)"),
    from: Flag.choice("--from", "The format, if it is not recognised", [...sources, "workgate", "chaotic"], {
      gh: "github",
      bd: "beads",
      "backlog.md": "backlog"
    }),
    dryRun: Flag.boolean("--dry-run", "Report what would happen, and change nothing"),
    mappings: Flag.custom(
      "--map",
      "Say what a column, status, priority or type means",
      "THEIRS=OURS",
      readMapping
    ).repeated(),
    dates: Flag.choice("--dates", "Whether 01/02/2027 has the day or the month first", dateOrders),
    ...targetFlags
  },
  run: ({ path, from, mappings, dates, dryRun, project, ...target }) =>
    Effect.gen(function* () {
      const { prepareImport } = yield* Effect.promise(() => import("../../../services/chaotic/transfer/prepare.js"))
      const { setFlagsFromString } = yield* Effect.promise(() => import("node:v8"))
      // By default V8 lets garbage grow to three times what is live, which for a large file is hundreds of megabytes.
      setFlagsFromString("--heap-growing-percent=40")
      const progress = yield* showProgress
      const options = { from, mappings, dates, onProgress: progress("Reading") }
      const { format, file, isWholeStore, remarks } = yield* prepareImport(yield* rereadable(path), options)
      progress("Importing")()
      const transfer = yield* openTarget(
        target,
        isWholeStore,
        isWholeStore ? (dryRun ? "in memory" : "if missing") : "never"
      )
      const report = yield* transfer.importFile(file, { project, dryRun, onProgress: progress("Importing") })
      return {
        ...report,
        skipped: [...remarks.skipped, ...report.skipped],
        warnings: [...remarks.warnings, ...report.warnings],
        format,
        whole_store: isWholeStore,
        dry_run: dryRun
      }
    }).pipe(Effect.scoped),
  text: ({ created, updated, unchanged, skipped, warnings, records, format, whole_store, dry_run }) => [
    done(
      dry_run ? "Would import" : "Imported",
      `from ${format}: ${created} created, ${updated} updated, ${unchanged} unchanged, ${skipped.length} skipped`
    ),
    records && [
      "",
      table(Object.entries(records), {
        RECORDS: ([name]) => name,
        CREATED: ([, { created }]) => created,
        UPDATED: ([, { updated }]) => updated,
        UNCHANGED: ([, { unchanged }]) => unchanged
      })
    ],
    remarksView("Skipped", skipped),
    remarksView("Warnings", warnings),
    whole_store &&
      !dry_run && [
        "",
        dim("Next, on that store: chaotic serve, or chaotic init --local --key KEY in a project's folder")
      ]
  ]
})
