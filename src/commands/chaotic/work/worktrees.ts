import { join } from "node:path"
import * as Effect from "effect/Effect"
import { Refused } from "../../../schemas/chaotic/errors.js"
import { UsageError } from "../../../schemas/usage.js"
import { locateFolder } from "../../../services/chaotic/settings/folder.js"
import { Files } from "../../../services/Files.js"
import { Host, withoutCredentials } from "../../../services/Host.js"
import { Subprocess } from "../../../services/Subprocess.js"

const git = Effect.fnUntraced(function* (...args: ReadonlyArray<string>) {
  const { env, cwd } = yield* Host
  const chunks: Array<Uint8Array> = []
  const failed = (why: string) => new Refused({ code: "git_failed", message: `git ${args[0]} failed: ${why}` })
  const exitCode = yield* (yield* Subprocess)
    .run({ command: "git", args, cwd, env: withoutCredentials(env), onOutput: (chunk) => chunks.push(chunk) })
    .pipe(Effect.mapError(({ message }) => failed(message)))
  if (exitCode !== 0) return yield* failed(Buffer.concat(chunks).toString().trim())
})

/** Succeeds with a way to get an issue's worktree, beside the repository. One from an earlier attempt is used again. */
export const worktrees = Effect.gen(function* () {
  const files = yield* Files
  const { repository } = yield* locateFolder
  if (repository === undefined || !(yield* Effect.isSuccess(git("rev-parse", "--verify", "HEAD")))) {
    return yield* new UsageError({
      message: "--worktree needs git, and a repository with a commit.",
      hint: "Run it in one, or leave --worktree out."
    })
  }
  // Git fails, instead of waiting, when another git holds one of its locks.
  const oneAtATime = yield* Effect.makeSemaphore(1)

  return Effect.fnUntraced(function* (identifier: string) {
    // An identifier comes from a server, and must not be able to name another folder.
    const name = identifier.replace(/[^\w-]/g, "_")
    const [path, branch] = [join(`${repository}.worktrees`, name), `work/${name}`]
    if (yield* files.stat(join(path, ".git"))) return path
    const hasBranch = yield* Effect.isSuccess(git("rev-parse", "--verify", `refs/heads/${branch}`))
    // Forcing lets a worktree whose folder was deleted by hand be made again.
    yield* git("worktree", "add", ...(hasBranch ? ["--force", path, branch] : ["-b", branch, path]))
    return path
  }, oneAtATime.withPermits(1))
})
