import * as fs from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { attempt } from "../../../schemas/attempt.js"
import { Invalid } from "../../../schemas/chaotic/errors.js"
import { inMegabytes, maxImportBytes } from "../../../schemas/limits.js"
import { uuid } from "../../../schemas/uuid.js"

export const tooLarge = () =>
  new Invalid({
    code: "too_large",
    message: `The import is over the ${inMegabytes(maxImportBytes)} limit.`,
    hint: "Split the file, and import its parts in turn."
  })

/** A new file that is removed with the scope, unless it has been moved by then. `name` is for messages. */
export const makePendingFile = Effect.fnUntraced(function* (path: string, mode: number, name = path) {
  const descriptor = yield* Effect.acquireRelease(
    attempt("write", name, () => fs.openSync(path, "wx", mode)),
    (descriptor) =>
      Effect.sync(() => {
        fs.closeSync(descriptor)
        fs.rmSync(path, { force: true })
      })
  )
  return {
    path,
    write: (data: string | Uint8Array) => attempt("write", name, () => fs.writeFileSync(descriptor, data)),
    /** Puts it in the place of `name`, once it is whole and on the disk. */
    keep: attempt("write", name, () => {
      fs.fsyncSync(descriptor)
      fs.renameSync(path, name)
    })
  }
})

/** A private temporary file. It stands between a transaction and whatever may be slow, such as a pipe or a client. */
export const makeSpool = Effect.suspend(() => makePendingFile(join(tmpdir(), `workgate-${uuid()}.jsonl`), 0o600))

/** Saves an import that can be read only once, and succeeds with where. */
export const spoolStream = Effect.fnUntraced(function* <E>(bytes: Stream.Stream<Uint8Array, E>) {
  const { path, write } = yield* makeSpool
  let size = 0
  yield* Stream.runForEach(bytes, (chunk) => {
    size += chunk.length
    return Effect.zipRight(size > maxImportBytes ? tooLarge() : Effect.void, write(chunk))
  })
  return path
})
