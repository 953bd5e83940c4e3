import { statSync } from "node:fs"
import { join } from "node:path"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import { inMegabytes } from "../../../schemas/limits.js"
import type { RepoLink } from "../../../schemas/shwarm/links.js"
import { UsageError } from "../../../schemas/usage.js"
import { Host } from "../../Host.js"
import { Subprocess } from "../../Subprocess.js"
import { walk } from "../../sandbox/folders.js"
import { unreachable, watched } from "../progress.js"

const gitSettings = [
  "protocol.allow=never",
  "protocol.https.allow=always",
  "credential.helper=",
  "core.hooksPath=/dev/null"
].flatMap((setting) => ["-c", setting])

export interface CheckOutOptions {
  readonly into: string
  /** An empty folder, so that git finds none of the user's settings. */
  readonly home: string
  readonly report: (line: string) => Effect.Effect<void>
  /** For what is downloaded, and again for what it unpacks to: a few kilobytes of git objects can fill any disk. */
  readonly limits: { readonly bytes: number; readonly files: number }
}

/** Git renames files as it works, so a count can fail; the next one will do. */
const bytesIn = (folder: string) =>
  Effect.try(() => {
    let bytes = 0
    walk(folder, (path) => {
      bytes += statSync(path).size
    })
    return bytes
  }).pipe(Effect.orElseSucceed(() => 0))

/** Clones a repository and checks out its pinned commit. Succeeds with whether it has that commit. */
export const checkOut = Effect.fnUntraced(function* (
  { repo, commit }: RepoLink,
  { into, home, report, limits }: CheckOutOptions
) {
  const { PATH, GIT_SSL_CAINFO } = (yield* Host).env
  const subprocess = yield* Subprocess
  const env = {
    PATH,
    GIT_SSL_CAINFO,
    HOME: home,
    LANG: "C",
    GIT_TERMINAL_PROMPT: "0",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CONFIG_GLOBAL: "/dev/null"
  }
  let [moved, lastSaid] = [0, ""]
  const git = (args: ReadonlyArray<string>, onLine?: (line: string) => void) =>
    Effect.suspend(() => {
      const unfinished = { stdout: "", stderr: "" }
      const onOutput = (chunk: Uint8Array, channel: "stdout" | "stderr") => {
        moved++
        const lines = (unfinished[channel] + Buffer.from(chunk).toString()).split(/[\r\n]/)
        unfinished[channel] = lines.pop()?.slice(0, 1000) ?? ""
        if (channel === "stderr") lastSaid = lines.findLast(Boolean) ?? lastSaid
        else if (onLine) lines.forEach(onLine)
      }
      const invocation = { command: "git", args: [...gitSettings, ...args], env, cwd: home, onOutput }
      return Effect.map(subprocess.run(invocation), (code) => code === 0)
    })
  const inClone = (...args: ReadonlyArray<string>) => ["-C", into, ...args]
  const orUnreachable = (step: ReturnType<typeof git>) =>
    Effect.filterOrFail(step, Boolean, () => unreachable(repo, lastSaid.trim().replace(/\.$/, "")))
  const resolvesToCommit = (name: string) =>
    Effect.suspend(() => {
      let found: string | undefined
      const asking = git(inClone("rev-parse", "--quiet", "--verify", `${name}^{commit}`), (line) => {
        found = line
      })
      return Effect.map(asking, () => found === commit)
    })

  const tooLarge = new UsageError({
    code: "link_too_large",
    message: `${repo} is over the limit for a repository: ${inMegabytes(limits.bytes)} or ${limits.files} files.`
  })
  const boundingDownload = Effect.repeat(bytesIn(join(into, ".git", "objects")), {
    schedule: Schedule.spaced("1 second"),
    until: (bytes) => bytes > limits.bytes
  }).pipe(Effect.zipRight(tooLarge))
  const measureTree = Effect.gen(function* () {
    const exceeded = yield* Deferred.make<never, UsageError>()
    let [files, bytes] = [0, 0]
    const listing = git(inClone("ls-tree", "-r", "-t", "--long", commit), (entry) => {
      bytes += Number(/ (\d+)\t/.exec(entry)?.[1] ?? 0)
      if (++files > limits.files || bytes > limits.bytes) Deferred.unsafeDone(exceeded, tooLarge)
    })
    yield* Effect.raceFirst(orUnreachable(listing), Deferred.await(exceeded))
    if (yield* Deferred.isDone(exceeded)) yield* tooLarge
  })

  const download = Effect.gen(function* () {
    yield* orUnreachable(git(["clone", "--no-checkout", "--progress", "--", repo, into]))
    if (yield* resolvesToCommit(commit)) return true
    return (yield* git(inClone("fetch", "--progress", "origin", commit))) && (yield* resolvesToCommit(commit))
  })
  const steps = Effect.gen(function* () {
    if (!(yield* Effect.raceFirst(download, boundingDownload))) return false
    yield* measureTree
    yield* orUnreachable(git(inClone("checkout", "--progress", "--detach", commit, "--")))
    return yield* resolvesToCommit("HEAD")
  })
  return yield* watched(steps, {
    address: repo,
    stallSeconds: 120,
    progress: () => ({ moved, text: lastSaid }),
    report
  })
})
