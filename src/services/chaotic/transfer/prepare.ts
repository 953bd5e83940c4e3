import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { forEachPiece, headerOf, reading } from "../../../engine/transfer/lines.js"
import { makeRemarks } from "../../../engine/transfer/merge.js"
import { timestamp } from "../../../schemas/chaotic/fields.js"
import { formatName, formatVersion, type Header, lastLine } from "../../../schemas/chaotic/transfer.js"
import { type RecogniseOptions, recognise } from "./recognise.js"
import { makeSpool } from "./spool.js"
import { makeTranslator, type ReadingOptions } from "./translate.js"

export interface PrepareOptions extends ReadingOptions, RecogniseOptions {
  readonly onProgress: (records: number) => void
}

const spoolRecords = Effect.fnUntraced(function* (
  header: Header,
  pieces: AsyncGenerator<ReadonlyArray<object>>,
  onProgress: PrepareOptions["onProgress"]
) {
  const { path, write } = yield* makeSpool
  let count = 0
  yield* write(`${JSON.stringify(header)}\n`)
  yield* forEachPiece(pieces, (records) => {
    count += records.length
    onProgress(count)
    return write(records.map((record) => `${JSON.stringify(record)}\n`).join(""))
  })
  yield* write(`${lastLine}\n`)
  return path
})

/**
 * Reads a file or folder in any format that we know, and succeeds with a file of the records that the engine imports,
 * which lasts as long as the scope. Most faults are found here, before the tracker is touched.
 */
export const prepareImport = Effect.fnUntraced(function* (path: string, options: PrepareOptions) {
  const found = yield* reading(() => recognise(path, options))
  const { format } = found
  const stamp = { format: formatName, version: formatVersion } as const

  if ("drafts" in found) {
    const now = timestamp(yield* Clock.currentTimeMillis)
    let thisTime: ReadingOptions | undefined = options
    while (true) {
      const remarks = makeRemarks()
      const { vocabulary, translate, finish } = makeTranslator(thisTime, remarks, now)
      const drafts = found.drafts(vocabulary, remarks)
      async function* issues() {
        for await (const piece of drafts) yield piece.flatMap((draft) => translate(draft) ?? [])
      }
      const file = yield* spoolRecords(
        { ...stamp, scope: "issues", source: found.format },
        issues(),
        options.onProgress
      )
      thisTime = yield* reading<ReadingOptions | undefined>(finish)
      if (thisTime === undefined) return { format, file, isWholeStore: false, remarks }
    }
  }

  const remarks = makeRemarks()
  if (format === formatName) {
    const { scope } = yield* reading(() => headerOf(path))
    return { format, file: path, isWholeStore: scope === "store", remarks }
  }
  async function* rows() {
    yield* (await import("./formats/original.js")).originalRecords(path, remarks)
  }
  const file = yield* spoolRecords({ ...stamp, scope: "store" }, rows(), options.onProgress)
  return { format, file, isWholeStore: true, remarks }
})
