import { createReadStream, statSync } from "node:fs"
import * as HttpRouter from "@effect/platform/HttpRouter"
import { HttpServerRequest } from "@effect/platform/HttpServerRequest"
import * as HttpServerResponse from "@effect/platform/HttpServerResponse"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import type { Engine } from "../engine/Engine.js"
import { exportTo, importFile, importTarget } from "../engine/transfer/transfer.js"
import { invalid, Unavailable } from "../schemas/chaotic/errors.js"
import { optional, Ref } from "../schemas/chaotic/fields.js"
import { faultsOf } from "../schemas/chaotic/operation.js"
import { exportPath, importPath } from "../schemas/chaotic/transfer.js"
import { maxImportBytes } from "../schemas/limits.js"
import { makeSpool, spoolStream, tooLarge } from "../services/chaotic/transfer/spool.js"
import { Envelope } from "./operations.js"
import { reply } from "./replies.js"
import { addressOf, bytesOf, credentialOf } from "./request.js"

// The body is the file, so `{input, session}` goes in the query, as `request`. Files pass through a spool, so that no
// transaction ever waits for a client.

const Input = Schema.Struct({
  project: optional(Ref),
  dryRun: optional(Schema.Boolean),
  what: Schema.optionalWith(Schema.Literal("jsonl", "csv", "store"), { default: () => "jsonl" })
})

export const TransferRequest = Schema.Struct({ input: Input, session: Envelope.fields.session })

const decodeQuery = Schema.decodeUnknown(Schema.parseJson(TransferRequest))

const received = Effect.fnUntraced(function* (engine: Engine) {
  const request = yield* HttpServerRequest
  const query = new URL(request.url, "http://localhost").searchParams.get("request") ?? '{"input":{}}'
  const { input, session } = yield* Effect.mapError(decodeQuery(query), ({ issue }) => invalid(faultsOf(issue)))
  const steps = engine.stepsFor({ ...session, credential: credentialOf(request), address: addressOf(request) })
  return { request, input, steps }
})

const noSpool = () =>
  new Unavailable({
    code: "store_error",
    message: "The server cannot write a temporary file.",
    hint: "Free some space in its temporary folder, or set TMPDIR there."
  })

const mayImport = (engine: Engine) =>
  Effect.tap(received(engine), ({ input, steps }) => steps.asCaller("read", (tx) => importTarget(tx, input.project)))

const receiveImport = Effect.fnUntraced(function* (engine: Engine) {
  const { request, input, steps } = yield* mayImport(engine)
  if (Number(request.headers["content-length"]) > maxImportBytes) return yield* tooLarge()
  const path = yield* Effect.catchTag(spoolStream(bytesOf(request)), "FileError", noSpool)
  return reply(200, yield* importFile(steps, path, input))
}, Effect.scoped)

/** The spool lasts as long as the request's own scope, which ends once the reply has been sent. */
const sendExport = Effect.fnUntraced(
  function* (engine: Engine) {
    const { input, steps } = yield* received(engine)
    const { path, write } = yield* makeSpool
    yield* exportTo(steps, input, write)
    return HttpServerResponse.stream(
      Stream.fromAsyncIterable<Uint8Array, unknown>(createReadStream(path), (cause) => cause),
      {
        headers: reply(204, undefined).headers,
        contentType: input.what === "csv" ? "text/csv; charset=utf-8" : "application/jsonl",
        contentLength: statSync(path).size
      }
    )
  },
  Effect.catchTag("FileError", noSpool)
)

export const transferRoutes = (engine: Engine) => [
  HttpRouter.makeRoute(
    "GET",
    `/api${importPath}`,
    Effect.as(mayImport(engine), reply(200, { max_bytes: maxImportBytes }))
  ),
  HttpRouter.makeRoute(
    "POST",
    `/api${importPath}`,
    Effect.suspend(() => receiveImport(engine))
  ),
  HttpRouter.makeRoute(
    "GET",
    `/api${exportPath}`,
    Effect.suspend(() => sendExport(engine))
  )
]
