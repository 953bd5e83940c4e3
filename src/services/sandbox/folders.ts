import * as fs from "node:fs"
import { tmpdir } from "node:os"
import { join, resolve } from "node:path"
import * as Effect from "effect/Effect"
import { attempt } from "../../schemas/attempt.js"
import { Host } from "../Host.js"

/** Visits a folder before what is in it, and follows no link. */
export const walk = (path: string, visit: (path: string, isFolder: boolean) => void) => {
  const isFolder = fs.lstatSync(path).isDirectory()
  visit(path, isFolder)
  for (const name of isFolder ? fs.readdirSync(path) : []) walk(join(path, name), visit)
}

/** A new private folder in the system's temporary one. */
export const temporaryFolder = (prefix: string) =>
  Effect.flatMap(Host, ({ env, cwd }) => {
    const stem = resolve(cwd, env.TMPDIR || tmpdir(), prefix)
    return attempt("create", stem, () => fs.realpathSync(fs.mkdtempSync(stem)))
  })

/** Never fails: a folder that stays behind is no reason to lose a result. */
export const removeFolder = (folder: string) =>
  // Some tools, Go for one, leave folders read-only.
  Effect.ignore(Effect.try(() => walk(folder, (path, isFolder) => isFolder && fs.chmodSync(path, 0o700)))).pipe(
    Effect.zipRight(Effect.ignore(Effect.try(() => fs.rmSync(folder, { recursive: true, force: true }))))
  )

/** A temporary folder that goes when the scope closes. */
export const scratchFolder = (prefix: string) => Effect.acquireRelease(temporaryFolder(prefix), removeFolder)
