import * as Effect from "effect/Effect"
import { Host, withoutCredentials } from "../../Host.js"
import { Subprocess } from "../../Subprocess.js"
import { locateFolder } from "../settings/folder.js"

/** The commit's id comes first, so the start of a long answer says all that is needed. */
const maxStatusCharacters = 10_000

/** The top of the working directory's worktree, with its commit and whether it differs from that. */
export const inspectCheckout = Effect.gen(function* () {
  const { cwd, env } = yield* Host
  const { worktree } = yield* locateFolder
  let status = ""
  const exitCode = yield* (yield* Subprocess)
    .run({
      command: "git",
      args: [
        ...["--no-optional-locks", "-c", "core.fsmonitor=false"],
        ...["status", "--porcelain=v2", "--branch", "--untracked-files=normal"]
      ],
      cwd,
      env: withoutCredentials(env),
      onOutput: (chunk, channel) => {
        if (channel === "stdout" && status.length < maxStatusCharacters) status += Buffer.from(chunk).toString()
      }
    })
    .pipe(Effect.orElseSucceed(() => 127))
  const git_commit = (exitCode === 0 && /^# branch\.oid ([0-9a-f]{40,64})$/m.exec(status)?.[1]) || null
  return { folder: worktree ?? cwd, git_commit, dirty: git_commit === null || /^[^#\n]/m.test(status) }
})
