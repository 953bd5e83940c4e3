import { mkdirSync, realpathSync, writeFileSync } from "node:fs"
import { join, resolve, sep } from "node:path"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { LocalRefusal } from "../../../schemas/shwarm/errors.js"
import { commitPattern, type FileLink, isPublicHttps, type RepoLink } from "../../../schemas/shwarm/links.js"
import type { AnyLink } from "../../../schemas/shwarm/replies.js"
import { attempt } from "../../Files.js"
import { Host } from "../../Host.js"
import { Subprocess } from "../../Subprocess.js"
import { Links } from "../Links.js"
import { unreachable, watched } from "../progress.js"
import type { Subject } from "./subject.js"

export const commandFile = ".shwarm-run.sh"

type Report = (line: string) => Effect.Effect<void>

export const linkMismatch = (message: string, hint?: string) =>
  new LocalRefusal(422, { error: "link_mismatch", message }, hint)

const mismatch = (problem: string) => linkMismatch(`${problem}, so nothing was run.`)

/** The real path of what a relative path names, if that exists and is inside the root even after following links. */
export const resolveInside = (root: string, from: string, path: string) =>
  Option.liftThrowable((path: string) => realpathSync(path))(resolve(from, path)).pipe(
    Option.filter((real) => (real + sep).startsWith(root + sep)),
    Option.getOrUndefined
  )

const verifiable = (link: AnyLink, index: number): Effect.Effect<FileLink | RepoLink, LocalRefusal> => {
  const { url, sha256, repo, commit, path } = link
  if (typeof url === "string" && isPublicHttps(url) && typeof sha256 === "string") {
    return Effect.succeed({ url, sha256: sha256.toLowerCase() })
  }
  if (typeof repo === "string" && isPublicHttps(repo) && typeof commit === "string" && commitPattern.test(commit)) {
    return Effect.succeed({ repo, commit: commit.toLowerCase(), path: typeof path === "string" ? path : undefined })
  }
  return mismatch(`Link ${index} is not an https address pinned to a hash or a commit`)
}

const gitSettings = [
  "protocol.allow=never",
  "protocol.https.allow=always",
  "credential.helper=",
  "core.hooksPath=/dev/null"
]

const checkOut = Effect.fnUntraced(function* (
  { repo, commit, path }: RepoLink,
  into: string,
  home: string,
  report: Report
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
  let [moved, said] = [0, ""]
  const lastLine = () =>
    said
      .trim()
      .split(/[\r\n]/)
      .at(-1) ?? ""
  const git = (cwd: string, ...args: ReadonlyArray<string>) =>
    Effect.suspend(() => {
      said = ""
      const onOutput = (chunk: Uint8Array) => {
        moved++
        said = said.slice(-1000) + Buffer.from(chunk).toString()
      }
      const all = [...gitSettings.flatMap((setting) => ["-c", setting]), ...args]
      return Effect.map(subprocess.run({ command: "git", args: all, env, cwd, onOutput }), (code) => code === 0)
    })

  const steps = Effect.gen(function* () {
    if (!(yield* git(home, "clone", "--no-checkout", "--progress", "--", repo, into))) {
      return yield* unreachable(repo, lastLine().replace(/\.$/, ""))
    }
    const detach = git(into, "checkout", "--progress", "--detach", commit, "--")
    const isThere = (yield* detach) || ((yield* git(into, "fetch", "--progress", "origin", commit)) && (yield* detach))
    if (!isThere || !(yield* git(into, "rev-parse", "HEAD")) || lastLine() !== commit) {
      return yield* mismatch(`${repo} does not have commit ${commit}`)
    }
    if (path && !resolveInside(into, into, `./${path}`)) return yield* mismatch(`${repo} has no ${path} at ${commit}`)
  })
  yield* watched(steps, { address: repo, stallSeconds: 120, progress: () => ({ moved, text: lastLine() }), report })
})

/** Fetches a subject's links into `work/` under a fresh folder, and checks each against its pin. Runs none of it. */
export const prepareWorkspace = Effect.fnUntraced(function* (folder: string, subject: Subject, report: Report) {
  const links = yield* Effect.forEach(subject.links, verifiable)
  const [work, gitHome] = [join(folder, "work"), join(folder, "home")]
  yield* attempt("write", folder, () => {
    for (const path of [work, gitHome]) mkdirSync(path)
    writeFileSync(join(work, commandFile), subject.command)
  })
  const entries = links.map((link, index) => ({ link, name: `${"repo" in link ? "repo" : "link"}-${index}` }))
  for (const { link, name } of entries) {
    if ("repo" in link) {
      yield* checkOut(link, join(work, name), gitHome, report)
    } else {
      const found = yield* (yield* Links).download(link.url, join(work, name))
      if (found !== link.sha256) yield* mismatch(`${link.url} has the hash ${found}, not ${link.sha256}`)
    }
  }
  const [onlyRepo, another] = entries.filter(({ link }) => "repo" in link)
  return { work, entries, subfolder: onlyRepo && !another ? onlyRepo.name : "" }
})

export type Workspace = Effect.Effect.Success<ReturnType<typeof prepareWorkspace>>
