import * as fs from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join, resolve } from "node:path"
import * as Effect from "effect/Effect"
import { attempt } from "../../../schemas/attempt.js"
import { Refused } from "../../../schemas/chaotic/errors.js"
import { shownUrl } from "../../../schemas/chaotic/wire.js"
import { Files } from "../../Files.js"
import { Host } from "../../Host.js"
import { chaoticHome } from "../settings/folder.js"
import { mergeObject, readObject, textAt } from "../settings/jsonFile.js"
import { type Argv, runTool } from "./tools.js"

export interface Wanted {
  readonly from?: string
  /** A tag, branch or commit. */
  readonly version?: string
  /** The default branch, whichever ref the source names. */
  readonly git?: boolean
}

const memoryPath = Effect.map(chaoticHome, (home) => join(home, "data/upgrade.json"))

const isGit = (source: string) => /^(git\+(https|ssh|file):\/\/|(github|gitlab|bitbucket):)\S+$/.test(source)

const isUrl = (source: string) => /^https:\/\/\S+$/.test(source)

const refuse = (code: string, message: string, hint?: string) => new Refused({ code, message, hint })

const howToName = "Name a package file, a folder, an https URL or a git URL: chaotic upgrade --from ./workgate.tgz"

/** Never a bare name, which npm would look up in a registry, where anyone may have taken it. */
const readSource = Effect.fnUntraced(function* (typed: string) {
  if (/^https:\/\/\S+\.git(#\S*)?$/.test(typed)) return `git+${typed}`
  if (isGit(typed) || isUrl(typed)) return typed
  const path = resolve((yield* Host).cwd, typed)
  if (typed !== "" && (yield* (yield* Files).stat(path))) return path
  return yield* refuse("bad_source", `"${shownUrl(typed)}" is no file or folder, and no https or git URL.`, howToName)
})

/** This package's folder and npm's prefix above it, if it was installed with `npm install --global`. */
export const globalInstallation = () => {
  const folder = dirname(__dirname)
  const prefix = /^(.*)\/lib\/node_modules\/[^/]+$/.exec(folder)?.[1]
  return prefix === undefined ? undefined : { folder, prefix: prefix || "/" }
}

export const planReinstall = Effect.fnUntraced(function* ({ from, version, git }: Wanted) {
  if (version !== undefined && git) return yield* refuse("conflicting_options", "Give --version or --git, not both.")
  const named = from ?? textAt(yield* readObject(yield* memoryPath), "source")
  if (named === undefined) return yield* refuse("no_source", "No source to upgrade from has been named yet.", howToName)
  const source = yield* readSource(named)
  const choosesRef = version !== undefined || git
  if (choosesRef && !isGit(source)) {
    const message = `${git ? "--git" : "--version"} picks a ref of a git source, and ${shownUrl(source)} is not one.`
    return yield* refuse("unsupported", message, "Name the release itself with --from.")
  }
  const spec = choosesRef ? source.replace(/#.*/, "") + (version ? `#${version}` : "") : source
  return { source, spec }
})

export type Plan = Effect.Effect.Success<ReturnType<typeof planReinstall>>

// npm 12 takes a git source only when asked.
const packCommand = (spec: string, folder: string): Argv => [
  "npm",
  "pack",
  "--allow-git=all",
  "--pack-destination",
  folder,
  spec
]

const installCommand = (spec: string): Argv => {
  const prefix = globalInstallation()?.prefix
  // npm 12 fetches a URL only when asked.
  const flags = [...(prefix ? ["--prefix", prefix] : []), ...(isUrl(spec) ? ["--allow-remote=root"] : [])]
  // Without --install-links a folder is only linked to, and changes under the running server.
  return ["npm", "install", "--global", ...flags, "--install-links", spec]
}

/** What `install` runs, for showing. */
export const commandsOf = ({ spec }: Plan) =>
  (isGit(spec) ? [packCommand(spec, "<folder>"), installCommand("<folder>/*.tgz")] : [installCommand(spec)]).map(
    (argv) => argv.map(shownUrl)
  )

const remove = (path: string) => fs.rmSync(path, { recursive: true, force: true })

const scratchFolder = (parent: string) =>
  Effect.acquireRelease(
    attempt("write in", parent, () => fs.mkdtempSync(join(parent, ".workgate-"))),
    (folder) => Effect.ignore(Effect.try(() => remove(folder)))
  )

/** npm cannot build a git source while it installs globally, so that is packed first. */
const packed = Effect.fnUntraced(function* (spec: string) {
  const folder = yield* scratchFolder(tmpdir())
  yield* runTool(packCommand(spec, folder), "Check the source and the ref.")
  const [file] = yield* (yield* Files).list(folder)
  return file ? join(folder, file.name) : yield* refuse("bad_source", `npm made no package of ${shownUrl(spec)}.`)
})

export const install = Effect.fnUntraced(function* ({ spec }: Plan) {
  const command = installCommand(isGit(spec) ? yield* packed(spec) : spec)
  yield* runTool(command, "Check the source, and that npm's global folder is writable.")
}, Effect.scoped)

export const rememberSource = ({ source }: Plan) => Effect.flatMap(memoryPath, (path) => mergeObject(path, { source }))

/** Copies an installation aside while the scope lasts, and succeeds with the way to put the copy back. */
export const keepCopy = Effect.fnUntraced(function* (folder: string) {
  const kept = join(yield* scratchFolder(dirname(folder)), "package")
  yield* attempt("copy", folder, () => fs.cpSync(folder, kept, { recursive: true, verbatimSymlinks: true }))
  return attempt("restore", folder, () => {
    remove(folder)
    fs.renameSync(kept, folder)
  })
})
