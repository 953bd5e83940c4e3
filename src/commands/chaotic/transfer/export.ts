import { existsSync, realpathSync, statSync } from "node:fs"
import { resolve } from "node:path"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import { UsageError } from "../../../schemas/usage.js"
import { uuid } from "../../../schemas/uuid.js"
import { makePendingFile } from "../../../services/chaotic/transfer/spool.js"
import { harmless } from "../../../services/draw.js"
import { Host } from "../../../services/Host.js"
import { Output } from "../../../services/Output.js"
import { Stdio } from "../../../services/Stdio.js"
import { streamingCommand } from "../../kernel/Command.js"
import { Flag } from "../../kernel/Param.js"
import { done } from "../shared.js"
import { openTarget, targetFlags } from "./target.js"

class ReaderLeft extends Data.TaggedError("ReaderLeft") {}

const toStdout = Effect.map(Stdio, ({ write, isTerminal }) => (text: string) => {
  const shown = isTerminal.stdout ? text.split(/\r?\n/).map(harmless).join("\n") : text
  return Effect.filterOrFail(write("stdout", shown), Boolean, () => new ReaderLeft())
})

/** The file that an export may replace. A store has its log or its name beside it; a device cannot be replaced. */
const replaceable = Effect.fnUntraced(function* (named: string) {
  const path = resolve((yield* Host).cwd, named)
  if (!existsSync(path)) return path
  if (statSync(path).isFile() && !/\.db(-wal|-shm)?$/.test(path) && !existsSync(`${path}-wal`))
    return realpathSync(path)
  const message = `${named} is a folder, a device or a database, and an export does not replace those.`
  return yield* new UsageError({ message, hint: "Name another file, or leave -o out to write to stdout." })
})

export const exportCommand = streamingCommand({
  summary: "Write the project, or the whole store, as JSON lines or CSV",
  example: "chaotic export -o issues.jsonl",
  params: {
    format: Flag.choice("--format", "jsonl holds everything; csv is a table of issues (default: by the file's name)", [
      "jsonl",
      "csv"
    ]),
    file: Flag.text(
      "-o, --output",
      "Write to this file. Without it, stdout holds the export itself, even under --json"
    ),
    all: Flag.boolean("--all", "Take every team and account, with the hashes of passwords and keys"),
    ...targetFlags
  },
  streams: false,
  run: ({ format, file: named, all, project, ...target }) =>
    Effect.gen(function* () {
      const file = named === "-" ? undefined : named
      if (all && (file === undefined || format === "csv" || project !== undefined)) {
        const message =
          "--all writes JSON lines for every project, and only to a private file, as it holds password hashes."
        return yield* new UsageError({ message, hint: "Run: chaotic export --all -o FILE" })
      }
      const what = all ? "store" : (format ?? (/\.csv$/i.test(file ?? "") ? "csv" : "jsonl"))
      const transfer = yield* openTarget(target, all)
      if (file === undefined) {
        yield* Effect.catchTag(transfer.exportTo({ what, project }, yield* toStdout), "ReaderLeft", () => Effect.void)
        return 0
      }
      const path = yield* replaceable(file)
      const mode = all ? 0o600 : existsSync(path) ? statSync(path).mode & 0o777 : 0o666
      const draft = yield* makePendingFile(`${path}.${uuid()}.tmp`, mode, path)
      yield* Effect.zipRight(transfer.exportTo({ what, project }, draft.write), draft.keep)
      const output = yield* Output
      yield* output.isJson
        ? output.json({ path, bytes: statSync(path).size })
        : output.print(done("Exported", `to ${path}`))
      return 0
    })
})
