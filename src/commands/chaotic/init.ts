import { userInfo } from "node:os"
import { basename, resolve } from "node:path"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { readApiUrl } from "../../schemas/chaotic/wire.js"
import { UsageError } from "../../schemas/usage.js"
import { dim } from "../../schemas/view.js"
import { openEmbedded } from "../../services/chaotic/embedded.js"
import * as Bindings from "../../services/chaotic/settings/bindings.js"
import { locateFolder } from "../../services/chaotic/settings/folder.js"
import { selectTracker } from "../../services/chaotic/settings/selection.js"
import { Host } from "../../services/Host.js"
import { command } from "../kernel/Command.js"
import { Flag } from "../kernel/Param.js"
import { joinedRemarks, logInThroughBrowser } from "./join.js"
import { done } from "./shared.js"

const readKey = (word: string) =>
  /^[a-z0-9]{2,10}$/i.test(word) ? Either.right(word.toUpperCase()) : Either.left("2 to 10 letters or digits")

export const setUpStore = Effect.fnUntraced(function* (options: { key?: string; name?: string; store?: string }) {
  const { cwd, env } = yield* Host
  const binding = yield* Bindings.readBinding(yield* Bindings.bindableFolder(yield* locateFolder))
  const store = resolve(
    cwd,
    options.store ?? (env.CHAOTIC_STORE || binding.store || (yield* Bindings.defaultStorePath))
  )
  const tracker = yield* openEmbedded({ path: store }, { asOwner: true, ...binding.choiceIn(store) }, { create: true })
  const { team, project, created } = yield* tracker.call("accounts.setUp", {
    owner:
      env.USER ||
      (yield* Effect.orElseSucceed(
        Effect.try(() => userInfo().username),
        () => "owner"
      )),
    name: options.name ?? (basename(binding.folder) || "Project"),
    key: options.key,
    folder: binding.folder
  })
  yield* Bindings.saveChoice(binding, store, { team: team.id, project: project.id })
  // A variable that is set for one run must not take over a folder that has a store of its own.
  if (options.store !== undefined || binding.store === undefined) yield* Bindings.bindFolder(binding, store)
  return { store, folder: binding.folder, created, team, project }
})

export const init = command({
  summary: "Set up this folder: a local store and project, or a login to a server",
  example: "chaotic init --key APP",
  params: {
    key: Flag.custom("--key", "The prefix of issue numbers; an existing project's key attaches to it", "KEY", readKey),
    name: Flag.text("--name", "The project's name (default: the folder's)"),
    store: Flag.text("--store", "The store's file (default: data/workgate.db in the chaotic home)"),
    local: Flag.boolean("--local", "Use a local store even though a server is configured"),
    url: Flag.custom("--url", "Log in to this server instead, through the browser", "URL", readApiUrl)
  },
  run: ({ url, local, ...options }) =>
    Effect.gen(function* () {
      const wantsLocal = local || options.store !== undefined
      if (url !== undefined && (wantsLocal || options.key !== undefined || options.name !== undefined)) {
        return yield* new UsageError({
          message: "--url joins a server, so it takes no --local, --store, --key or --name."
        })
      }
      if (url !== undefined || (!wantsLocal && (yield* selectTracker()).kind === "server")) {
        if (options.key === undefined && options.name === undefined) return yield* logInThroughBrowser(url)
        return yield* new UsageError({
          message: "A server is configured, and --key and --name are for a local store.",
          hint: "Add --local, or make a project on the server with: chaotic project create <name> <key>"
        })
      }
      const result = yield* setUpStore(options)
      const selection = yield* selectTracker()
      const isInUse = selection.kind === "local" && selection.store === result.store
      return { ...result, overridden_because: isInUse ? undefined : selection.reason }
    }),
  text: (result) => [
    "store" in result
      ? done(
          result.created ? "Created" : "Using",
          `project ${result.project.name} (${result.project.key}) in ${result.store}`
        )
      : done("Logged in", `to ${result.api_url} as ${result.user.name}`),
    dim(result.project ? 'Next: chaotic issue create "Your first issue"' : "Next: chaotic project create <name> <key>")
  ],
  remark: joinedRemarks
})
