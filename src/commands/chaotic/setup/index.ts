import * as fs from "node:fs"
import { dirname, join, relative, sep } from "node:path"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { attempt } from "../../../schemas/attempt.js"
import { Refused } from "../../../schemas/chaotic/errors.js"
import { bold, dim, line, styled } from "../../../schemas/view.js"
import { noTracker } from "../../../services/chaotic/connect.js"
import { askedProfileName } from "../../../services/chaotic/settings/profiles.js"
import { selectTracker } from "../../../services/chaotic/settings/selection.js"
import { Files } from "../../../services/Files.js"
import { Host } from "../../../services/Host.js"
import { command } from "../../kernel/Command.js"
import { Arg, Flag } from "../../kernel/Param.js"
import type { Edit } from "./edits.js"
import { harnesses, writableRootsIn } from "./harnesses.js"

const holds = (folder: string, path: string) => relative(folder, path).split(sep)[0] !== ".."

/** Where a write to the path would land, even if nothing is there yet. A link to nowhere fails. */
const realPlace = (path: string): string =>
  fs.lstatSync(path, { throwIfNoEntry: false })
    ? fs.realpathSync.native(path)
    : join(realPlace(dirname(path)), relative(dirname(path), path))

const planFile = Effect.fnUntraced(function* (top: string, file: string, edit: Edit, remove: boolean) {
  const path = join(top, file)
  const cannot = (why: string) =>
    new Refused({
      code: "cannot_edit",
      message: `Cannot edit ${file}: ${why}. Nothing was changed.`,
      hint: "Mend the file, then run this again."
    })
  const place = yield* attempt("resolve", path, () => realPlace(path))
  // A repository could aim a link at any file of the user's.
  if (!holds(top, place)) return yield* cannot("it links to a place outside this folder")
  const stat = yield* (yield* Files).stat(place)
  const text = stat
    ? yield* attempt("read", path, () =>
        new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(fs.readFileSync(place))
      )
    : ""
  const edited = yield* Either.mapLeft(edit(text, remove), cannot)
  // A file that a link leads to is emptied and not deleted, so that the link stays sound.
  const isGone = edited.text === "" && place === path
  const action = edited.text === text ? "unchanged" : !stat ? "created" : isGone ? "deleted" : "changed"
  return { file, place, mode: stat?.mode ?? 0o644, action, ...edited }
})

const writeFile = Effect.fnUntraced(function* (plan: Effect.Effect.Success<ReturnType<typeof planFile>>) {
  const { file, place, action, text, mode } = plan
  const files = yield* Files
  if (action === "unchanged") return
  if (action === "deleted") {
    yield* files.remove(place)
    // The harness's folder, such as `.claude`, goes too, unless it holds anything else.
    if (dirname(file) !== ".") yield* Effect.ignore(Effect.try(() => fs.rmdirSync(dirname(place))))
    return
  }
  yield* attempt("make the folder of", place, () => fs.mkdirSync(dirname(place), { recursive: true }))
  yield* files.writePrivate(place, text)
  yield* attempt("write", place, () => fs.chmodSync(place, mode))
})

const names = ["claude", "codex", "agents-md"] as const

const nextStep = {
  claude: "Start Claude Code here, and approve the chaotic server when it asks.",
  codex: "Start Codex here. It reads .codex/config.toml once you trust this project.",
  "agents-md": "Give your agent's shell CHAOTIC_AGENT=auto, and chaotic mcp as a server if it speaks MCP."
}

export const setup = command({
  summary: "Connect a coding agent's harness to the tracker, in this folder",
  example: "chaotic setup claude --dry-run",
  params: {
    harness: Arg.choice("harness", "Claude Code, Codex, or only the instructions in AGENTS.md", names),
    remove: Flag.boolean("--remove", "Take out what setup added, and nothing else"),
    dry_run: Flag.boolean("--dry-run", "Show the changes without making them")
  },
  run: ({ harness, remove, dry_run }) =>
    Effect.gen(function* () {
      const { env, cwd, home } = yield* Host
      const files = yield* Files
      const selection = yield* selectTracker()
      if (selection.kind === "none" && !remove) return yield* noTracker()
      const top = yield* files.realPath(selection.folder.worktree ?? cwd)
      const profile = yield* askedProfileName
      const storeFolder = selection.kind === "local" ? dirname(selection.store) : undefined
      const isTooWide = storeFolder !== undefined && holds(storeFolder, home)
      const codexConfig = join(env.CODEX_HOME || join(home, ".codex"), "config.toml")
      const edits = harnesses[harness]({
        env: { CHAOTIC_AGENT: "auto", ...(profile && { CHAOTIC_PROFILE: profile }) },
        storeFolder: isTooWide ? undefined : storeFolder,
        codexRoots: harness === "codex" ? writableRootsIn((yield* files.readText(codexConfig)) ?? "") : []
      })
      const plans = yield* Effect.forEach(Object.entries(edits), ([file, edit]) => planFile(top, file, edit, remove))
      if (!dry_run) yield* Effect.forEach(plans, writeFile)
      const warnings = [
        ...plans.flatMap(({ file, leftToYou = [] }) =>
          leftToYou.map((setting) => `${file} has a setting of yours in the way. Merge this by hand: ${setting}`)
        ),
        ...(isTooWide && !remove && harness !== "agents-md"
          ? [`${storeFolder} holds your home, so it was not made writable. Give the store a folder of its own.`]
          : [])
      ]
      return {
        harness,
        dry_run,
        files: plans.map(({ file, action, changes }) => ({ file, action, changes })),
        warnings
      }
    }),
  text: ({ files, dry_run, harness }, { remove }) => [
    files.map(({ file, action, changes }) => [
      line(bold(file), ` ${dry_run && action !== "unchanged" ? "would be " : ""}${action}`),
      changes.map((change) => styled(change.startsWith("+") ? "green" : "red", `  ${change}`.trimEnd()))
    ]),
    !dry_run && !remove && dim(nextStep[harness])
  ],
  remark: ({ warnings }) => warnings.map((warning) => styled("yellow", warning))
})
