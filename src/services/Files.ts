import * as fs from "node:fs"
import { dirname } from "node:path"
import * as Context from "effect/Context"
import * as Layer from "effect/Layer"
import { attempt } from "../schemas/attempt.js"
import { uuid } from "../schemas/uuid.js"

const stat = (path: string) => (fs.existsSync(path) ? fs.statSync(path) : undefined)

// Synchronous on purpose: these files are small, and a trip through the thread pool costs more than the read.
const make = () => ({
  /** `undefined` when nothing is there. Follows links. */
  stat: (path: string) => attempt("inspect", path, () => stat(path)),

  realPath: (path: string) => attempt("resolve", path, () => fs.realpathSync.native(path)),

  /** A small UTF-8 file, without its byte order mark; `undefined` when it is missing. */
  readText: (path: string) =>
    attempt("read", path, () =>
      fs.existsSync(path) ? fs.readFileSync(path, "utf8").replace(/^\uFEFF/, "") : undefined
    ),

  /** Empty when the folder is missing. */
  list: (path: string) =>
    attempt("list", path, () => (fs.existsSync(path) ? fs.readdirSync(path, { withFileTypes: true }) : [])),

  /** Replaces the file in one step, readable by its owner alone, making any missing folders private too. */
  writePrivate: (path: string, content: string | Uint8Array) =>
    attempt("write", path, () => {
      fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
      const draft = `${path}.${uuid()}.tmp`
      try {
        fs.writeFileSync(draft, content, { mode: 0o600, flag: "wx", flush: true })
        fs.renameSync(draft, path)
      } finally {
        fs.rmSync(draft, { force: true })
      }
    }),

  remove: (path: string) => attempt("remove", path, () => fs.rmSync(path, { force: true }))
})

/** Settings, keys and other small files. */
export class Files extends Context.Tag("workgate/Files")<Files, ReturnType<typeof make>>() {
  static readonly live = make
  static readonly layer = Layer.sync(Files, make)
}
