import { mkdirSync, realpathSync, writeFileSync } from "node:fs"
import { join, resolve, sep } from "node:path"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { attempt } from "../../../schemas/attempt.js"
import { LocalRefusal } from "../../../schemas/shwarm/errors.js"
import { commitPattern, type FileLink, isPublicHttps, type RepoLink } from "../../../schemas/shwarm/links.js"
import type { AnyLink } from "../../../schemas/shwarm/replies.js"
import { Links } from "../Links.js"
import { type CheckOutOptions, checkOut } from "./repository.js"
import type { Subject } from "./subject.js"

export const commandFile = ".shwarm-run.sh"

const repositoryLimits = { bytes: 10e9, files: 1_000_000 }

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

/** Fetches a subject's links into `work/` under a fresh folder, and checks each against its pin. Runs none of it. */
export const prepareWorkspace = Effect.fnUntraced(function* (
  folder: string,
  subject: Subject,
  report: CheckOutOptions["report"]
) {
  const links = yield* Effect.forEach(subject.links, verifiable)
  const [work, home] = [join(folder, "work"), join(folder, "home")]
  yield* attempt("write", folder, () => {
    for (const path of [work, home]) mkdirSync(path)
    writeFileSync(join(work, commandFile), subject.command)
  })
  const entries = links.map((link, index) => ({ link, name: `${"repo" in link ? "repo" : "link"}-${index}` }))
  for (const { link, name } of entries) {
    const into = join(work, name)
    if ("repo" in link) {
      const { repo, commit, path } = link
      const hasCommit = yield* checkOut(link, { into, home, report, limits: repositoryLimits })
      if (!hasCommit) yield* mismatch(`${repo} does not have commit ${commit}`)
      if (path && !resolveInside(into, into, `./${path}`)) yield* mismatch(`${repo} has no ${path} at ${commit}`)
    } else {
      const found = yield* (yield* Links).download(link.url, into)
      if (found !== link.sha256) yield* mismatch(`${link.url} has the hash ${found}, not ${link.sha256}`)
    }
  }
  const [onlyRepo, another] = entries.filter(({ link }) => "repo" in link)
  return { work, entries, subfolder: onlyRepo && !another ? onlyRepo.name : "" }
})

export type Workspace = Effect.Effect.Success<ReturnType<typeof prepareWorkspace>>
