import { basename, dirname, join, resolve } from "node:path"
import * as Effect from "effect/Effect"
import { Files } from "../../Files.js"
import { Host } from "../../Host.js"

export const chaoticHome = Effect.map(Host, ({ env, cwd, home }) =>
  env.CHAOTIC_HOME ? resolve(cwd, env.CHAOTIC_HOME.replace(/^~(?=$|\/)/, home)) : join(home, ".chaotic")
)

/** The repository that a worktree belongs to, read from git's own files so that no process need be started. */
const mainCheckoutOf = Effect.fnUntraced(function* (worktree: string) {
  const files = yield* Files
  const pointer = (yield* files.readText(join(worktree, ".git")))?.match(/^gitdir: (.+)/)?.[1]?.trim()
  if (pointer === undefined) return worktree
  const gitDir = resolve(worktree, pointer)
  const common = resolve(gitDir, (yield* files.readText(join(gitDir, "commondir")))?.trim() ?? ".")
  const real = (yield* files.stat(common)) ? yield* files.realPath(common) : common
  return basename(real) === ".git" ? dirname(real) : real
})

/** Where the working directory stands in relation to git. */
export const locateFolder = Effect.gen(function* () {
  const files = yield* Files
  const { cwd } = yield* Host
  /** The working directory and those above it, up to the top of its worktree or of the file system. */
  const upwards: Array<string> = []
  for (let folder = cwd; upwards.at(-1) !== folder; folder = dirname(folder)) {
    upwards.push(folder)
    const git = yield* files.stat(join(folder, ".git"))
    if (git) return { upwards, worktree: folder, repository: git.isFile() ? yield* mainCheckoutOf(folder) : folder }
  }
  return { upwards, worktree: undefined, repository: undefined }
})

export type Folder = Effect.Effect.Success<typeof locateFolder>
