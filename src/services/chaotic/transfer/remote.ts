import { createReadStream, statSync } from "node:fs"
import { HttpClient } from "@effect/platform/HttpClient"
import type { HttpClientError } from "@effect/platform/HttpClientError"
import * as HttpClientRequest from "@effect/platform/HttpClientRequest"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import { Refused } from "../../../schemas/chaotic/errors.js"
import type { Session } from "../../../schemas/chaotic/session.js"
import { exportPath, ImportReport, importPath } from "../../../schemas/chaotic/transfer.js"
import { serverHeader, shownUrl } from "../../../schemas/chaotic/wire.js"
import { badReply, bearer, exchange, isOutage, outage, unreachable } from "../exchange.js"
import { errorFrom } from "../remote.js"
import type { Transfer } from "./Transfer.js"

/** Imports and exports on our server, each as one streamed request. */
export const remoteTransfer = Effect.fnUntraced(function* (url: string, { credential, ...session }: Session) {
  const client = yield* HttpClient
  const address = (path: string, input: object) =>
    `${path}?${new URLSearchParams({ request: JSON.stringify({ input, session }) })}`
  const lost = (error: HttpClientError) => unreachable(url, error)

  const notOurs = (status: number) =>
    isOutage(status)
      ? outage(url, status)
      : status === 413
        ? badReply(url, "a proxy refused a request of this size")
        : new Refused({
            code: "unsupported",
            message: `Importing and exporting need a workgate server, which ${shownUrl(url)} is not.`,
            hint: "To move the original's installation, run chaotic import on its chaotic.db, on its machine."
          })

  const send = Effect.fnUntraced(function* (request: HttpClientRequest.HttpClientRequest) {
    const authorised = HttpClientRequest.setHeaders(request, yield* bearer(credential))
    const response = yield* Effect.mapError(client.execute(authorised), lost)
    const { status, headers } = response
    if (!(serverHeader in headers)) return yield* notOurs(status)
    if (status === 200) return response
    return yield* errorFrom(url, { status, headers, body: yield* Effect.orElseSucceed(response.json, () => undefined) })
  })

  return {
    importFile: Effect.fnUntraced(function* (path, { project, dryRun }) {
      const target = address(importPath, { project, dryRun })
      // Asking first spares a refused caller the upload, in the middle of which a refusal could not be heard.
      const answer = yield* exchange(client, url, { method: "GET", path: target, credential })
      if (!(serverHeader in answer.headers)) return yield* notOurs(answer.status)
      if (answer.status !== 200) return yield* errorFrom(url, answer)

      const bytes = Stream.orDie(
        Stream.fromAsyncIterable<Uint8Array, unknown>(createReadStream(path), (cause) => cause)
      )
      const body = { contentType: "application/jsonl", contentLength: statSync(path).size }
      const response = yield* send(HttpClientRequest.bodyStream(HttpClientRequest.post(url + target), bytes, body))
      const report = yield* Effect.mapError(response.json, lost)
      return Schema.is(ImportReport)(report) ? report : yield* badReply(url, "the report is not one")
    }),

    exportTo: (options, write) =>
      Effect.flatMap(send(HttpClientRequest.get(url + address(exportPath, options))), ({ stream }) => {
        // The byte order mark of a CSV is part of the export.
        const decoder = new TextDecoder("utf-8", { ignoreBOM: true })
        return Stream.runForEach(Stream.mapError(stream, lost), (bytes) =>
          write(decoder.decode(bytes, { stream: true }))
        )
      })
  } satisfies Transfer
})
