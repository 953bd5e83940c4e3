import { resolve } from "node:path"
import * as Effect from "effect/Effect"
import type { Engine } from "../../engine/Engine.js"
import { withLoginCode } from "../../schemas/chaotic/pages.js"
import { defaultPort } from "../../schemas/chaotic/wire.js"
import { UsageError } from "../../schemas/usage.js"
import { dim } from "../../schemas/view.js"
import { announceServer } from "../../services/chaotic/servedAt.js"
import { readObject } from "../../services/chaotic/settings/jsonFile.js"
import { Files } from "../../services/Files.js"
import { Host } from "../../services/Host.js"
import { Output } from "../../services/Output.js"
import { Stdio } from "../../services/Stdio.js"
import { streamingCommand } from "../kernel/Command.js"
import { Flag } from "../kernel/Param.js"
import { done } from "./shared.js"
import { locateStore, storeToServeFlag } from "./storeFlags.js"

const settingsModule = Effect.promise(() => import("../../server/settings.js"))

const params = {
  host: Flag.text("--host", "The address to listen on (default: 127.0.0.1)"),
  port: Flag.integer("--port", `The port; 0 picks a free one (default: ${defaultPort})`, { min: 0, max: 65_535 }),
  openSignup: Flag.boolean("--open-signup", "Let anyone who can reach the server make an account"),
  allowedHosts: Flag.text("--allow-host", "Also answer to this host name").repeated(),
  trustProxy: Flag.boolean("--trust-proxy", "Take clients' addresses from the X-Forwarded-For of a reverse proxy"),
  store: storeToServeFlag,
  databaseUrl: Flag.secret("--database-url", "Serve this PostgreSQL database instead, as DATABASE_URL does"),
  settingsFile: Flag.text("--settings", "A JSON file of settings, which win over the environment's")
}

const readSettingsFile = Effect.fnUntraced(function* (named: string) {
  const path = resolve((yield* Host).cwd, named)
  if (!(yield* (yield* Files).stat(path))) return yield* new UsageError({ message: `There is no file at ${path}.` })
  const entries = Object.entries(yield* readObject(path))
  return Object.fromEntries(entries.map(([name, value]) => [name.toUpperCase(), String(value ?? "")]))
})

const ownersLoginUrl = Effect.fnUntraced(function* (engine: Engine, origin: string) {
  const { localOwnersCode } = yield* Effect.promise(() => import("../../engine/loginLinks/handlers.js"))
  const code = yield* engine.stepsFor({}).asNobody("write", localOwnersCode)
  return code && withLoginCode(`${origin}/`, code)
})

export const serve = streamingCommand({
  summary: "Serve the local store or a PostgreSQL database over HTTP, setting it up if it is new",
  example: "chaotic serve --port 24267",
  params,
  streams: false,
  endsOnSignal: true,
  run: (flags) =>
    Effect.gen(function* () {
      const output = yield* Output
      const stdio = yield* Stdio
      const { env } = yield* Host
      const { openEngine } = yield* Effect.promise(() => import("../../engine/Engine.js"))
      const { listen } = yield* Effect.promise(() => import("../../server/listen.js"))
      const { jsonLog } = yield* Effect.promise(() => import("../../server/log.js"))
      const { keepHeapSmall } = yield* Effect.promise(() => import("../../server/heap.js"))

      const fromFile = flags.settingsFile === undefined ? {} : yield* readSettingsFile(flags.settingsFile)
      const settings = yield* (yield* settingsModule).readSettings(env, fromFile)
      const location = yield* locateStore(flags, settings.databaseUrl)
      const log = jsonLog(settings.logLevel ?? "info", stdio.log)

      const openSignup = flags.openSignup || settings.engine.openSignup
      const engine = yield* openEngine(location, { ...settings.engine, openSignup, create: true })
      yield* engine.store.tuneForServing
      yield* keepHeapSmall
      const url = yield* listen(engine, {
        ...settings,
        host: flags.host || settings.host || "127.0.0.1",
        port: flags.port ?? settings.port ?? defaultPort,
        allowedHosts: [...flags.allowedHosts, ...settings.allowedHosts],
        trustProxy: flags.trustProxy || settings.trustProxy,
        log
      })
      const store = engine.store.driver.location
      yield* Effect.acquireRelease(log("info", "started", { url, store }), () => log("info", "stopping"))
      if ("path" in location) yield* Effect.ignore(announceServer(location.path, url))
      // Text that is not for a terminal is usually bound for a log.
      const isLinkWanted = (output.isJson || stdio.isTerminal.stdout) && !env.CHAOTIC_AGENT?.trim()
      const login_url = isLinkWanted ? yield* ownersLoginUrl(engine, url) : undefined
      yield* output.isJson
        ? output.jsonLine({ url, login_url })
        : output.print([
            done("Serving", `${store} at ${url}`),
            dim(`Connect with: chaotic config set-url ${url}`),
            login_url && dim(`Log in once, as the owner, at: ${login_url}`)
          ])
      return yield* Effect.never
    })
})
