import { execFileSync } from "node:child_process"

/** Makes the folder a git repository with one empty commit. */
export const makeRepository = (cwd: string) => {
  execFileSync("git", ["init", "-q"], { cwd })
  execFileSync(
    "git",
    ["-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "Start", "--allow-empty"],
    { cwd }
  )
}
