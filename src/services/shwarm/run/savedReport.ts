import { dirname, join } from "node:path"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { UsageError } from "../../../schemas/usage.js"
import { uuid } from "../../../schemas/uuid.js"
import { Files } from "../../Files.js"
import { temporaryFolder } from "../../sandbox/folders.js"
import { Links } from "../Links.js"
import { Shwarm } from "../Shwarm.js"
import { sha256 } from "../submissionHash.js"
import type { reportOf } from "./report.js"
import { linkMismatch } from "./workspace.js"

const Content = Schema.Struct({
  server: Schema.String,
  node: Schema.String,
  report: Schema.Record({ key: Schema.String, value: Schema.Unknown }),
  /** Present while the report waits for its log's address. */
  log_sha256: Schema.optional(Schema.String),
  /** Kept, so that posting again after a lost answer gets the first answer and not a refusal. */
  idempotency_key: Schema.optionalWith(Schema.String, { default: uuid })
})

/** A finished run on disk: `report.json`, with `run.log` beside it. */
export type SavedReport = typeof Content.Type & { readonly path: string }

export const logPathOf = ({ path }: SavedReport) => join(dirname(path), "run.log")

export const isReply = ({ report }: SavedReport) => report.kind === "post"

const write = (saved: SavedReport) => {
  const { path, ...content } = saved
  return Effect.flatMap(Files, (files) =>
    Effect.as(files.writePrivate(path, `${JSON.stringify(content, undefined, 2)}\n`), saved)
  )
}

export const saveReport = Effect.fnUntraced(function* (
  node: string,
  { report, log, holdsLog }: ReturnType<typeof reportOf>
) {
  const path = join(yield* temporaryFolder("shwarm-report-"), "report.json")
  const { server } = yield* Shwarm
  const saved = { path, server, node, report, log_sha256: holdsLog ? undefined : sha256(log), idempotency_key: uuid() }
  yield* (yield* Files).writePrivate(logPathOf(saved), log)
  return yield* write(saved)
})

export const parseReport = Effect.fnUntraced(function* (path: string, text: string) {
  const content = yield* Effect.mapError(
    Schema.decode(Schema.parseJson(Content))(text),
    () =>
      new UsageError({ message: `${path} is not a saved report.`, hint: "Give the report.json that shwarm run saved." })
  )
  const { server } = yield* Shwarm
  if (content.server === server) return { ...content, path } satisfies SavedReport
  const message = `This report is for ${content.server}, but the server in use is ${server}.`
  return yield* new UsageError({ message, hint: "Choose its server with --server or --profile." })
})

/** Puts a link in the log's place, once the address is seen to serve the same bytes. */
export const linkLog = Effect.fnUntraced(function* (saved: SavedReport, url: string) {
  const logPath = logPathOf(saved)
  const expected = saved.log_sha256 ?? sha256((yield* (yield* Files).readText(logPath)) ?? "")
  yield* (yield* Shwarm).screen(url)
  if ((yield* (yield* Links).download(url)) !== expected) {
    return yield* linkMismatch(
      `${url} does not serve this run's log.`,
      `Publish ${logPath} unchanged, and give its raw address.`
    )
  }
  const link = { url, sha256: expected }
  const linked = isReply(saved) ? { links: [{ ...link, label: "run.log" }] } : { log: link }
  return yield* write({ ...saved, report: { ...saved.report, ...linked }, log_sha256: undefined })
})

export const postReport = (saved: SavedReport) =>
  Effect.flatMap(Shwarm, (shwarm) =>
    shwarm.postToNode(saved.node, isReply(saved) ? saved.report : { ...saved.report, kind: "check", slot: "run" }, {
      idempotencyKey: saved.idempotency_key
    })
  )
