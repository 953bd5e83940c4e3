import { createHash } from "node:crypto"
import { createReadStream, statSync } from "node:fs"
import { join, relative, resolve } from "node:path"
import * as Effect from "effect/Effect"
import { FileError } from "../../../schemas/usage.js"
import { resolveInside, type Workspace } from "./workspace.js"

const interpreters = /^(sh|bash|dash|zsh|ksh|python3?|node|deno|bun|ruby|perl|php|lua|Rscript|julia)$/

const shownBytes = 16_384

const describe = (work: string, path: string) =>
  Effect.tryPromise({
    try: async (signal) => {
      const hash = createHash("sha256")
      let start: Buffer | undefined
      for await (const chunk of createReadStream(path, { signal, highWaterMark: shownBytes })) {
        start ??= chunk
        hash.update(chunk)
      }
      const unshownBytes = statSync(path).size - (start?.length ?? 0)
      return { name: relative(work, path), sha256: hash.digest("hex"), start: start?.toString() ?? "", unshownBytes }
    },
    catch: () => new FileError({ path, message: `Cannot read ${path}.` })
  })

/**
 * The fetched files that a command runs by name, in order, following `cd` through a list such as `cd x && ./t.sh`.
 * This is for showing and hashing only: a shell can reach a script in ways that no reading of its words will find.
 */
export const scriptsOf = (command: string, { work, subfolder }: Pick<Workspace, "work" | "subfolder">) => {
  let folder = join(work, subfolder)
  const paths = command.split(/[;&|()\n]/).flatMap((step) => {
    const words = step
      .trim()
      .split(/\s+/)
      .map((word) => word.replace(/^(["'])(.*)\1$/, "$2"))
    const [program = "", ...args] = words.slice(
      Math.max(
        0,
        words.findIndex((word) => !/^(\w+=.*|env|exec)$/.test(word))
      )
    )
    const operand = args.find((word) => !word.startsWith("-")) ?? ""
    if (program === "cd") folder = resolve(folder, operand)
    const name = interpreters.test(program) ? operand : program
    const path = /^[\w./-]+$/.test(name) ? resolveInside(work, folder, name) : undefined
    return path && statSync(path).isFile() ? [path] : []
  })
  return Effect.forEach(new Set(paths), (path) => describe(work, path))
}

export type Script = Effect.Effect.Success<ReturnType<typeof describe>>
