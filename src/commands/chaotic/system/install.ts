import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { Refused } from "../../../schemas/chaotic/errors.js"
import { defaultPort, originOf } from "../../../schemas/chaotic/wire.js"
import { dim, fields } from "../../../schemas/view.js"
import { mergeObject, readObject } from "../../../services/chaotic/settings/jsonFile.js"
import { activeProfile } from "../../../services/chaotic/settings/profiles.js"
import * as Service from "../../../services/chaotic/system/service.js"
import { findSupervisor } from "../../../services/chaotic/system/supervisors.js"
import { Files } from "../../../services/Files.js"
import { confirm } from "../../../services/Input.js"
import { command } from "../../kernel/Command.js"
import { Flag } from "../../kernel/Param.js"
import { done } from "../shared.js"
import { localStorePath, storeToServeFlag } from "../storeFlags.js"

const hostFlag = Flag.custom("--host", "The address to listen on", "ADDRESS", (word) =>
  /^[\w.:-]+$/.test(word) ? Either.right(word) : Either.left("an address such as 127.0.0.1 or 0.0.0.0")
)
const portFlag = Flag.integer("--port", "The port", { min: 1024, max: 65_535 })

/** Makes the store if there is none, and tells whether anyone has an account in it. */
const hasPeople = Effect.fnUntraced(function* (path: string) {
  const { openEngine } = yield* Effect.promise(() => import("../../../engine/Engine.js"))
  const engine = yield* openEngine({ path }, { create: true })
  return (yield* engine.stepsFor({}).asNobody("read", ({ sql }) => sql`select 1 from users limit 1`)).length > 0
}, Effect.scoped)

export const install = command({
  summary: "Install the server as a service of this user's, and start it",
  example: "chaotic system install --port 24267 --yes",
  params: {
    host: hostFlag.default("127.0.0.1"),
    port: portFlag.default(defaultPort),
    store: storeToServeFlag,
    noStart: Flag.boolean("--no-start", "Do not start it now"),
    version: Flag.text("--version", "Refused: the server is part of this package").hidden(),
    repo: Flag.text("--repo", "Refused: the server is part of this package").hidden()
  },
  run: ({ host, port, noStart, ...flags }) =>
    Effect.gen(function* () {
      if ((flags.version ?? flags.repo) !== undefined) {
        return yield* new Refused({
          code: "unsupported",
          message: "--version and --repo chose the Python server's checkout. This server is part of this package.",
          hint: "To change releases: chaotic upgrade --from <source>"
        })
      }
      const files = yield* Files
      const supervisor = yield* findSupervisor
      const existing = yield* Service.findService
      if (existing?.isOriginal) return yield* Service.originalInstalled()
      if (existing || (yield* files.stat(supervisor.path))) {
        return yield* new Refused({
          code: "already_exists",
          message: `A server is already installed, by ${existing?.settings ?? supervisor.path}.`,
          hint: "See chaotic system status, or remove it with: chaotic system uninstall"
        })
      }
      const profile = yield* activeProfile
      const store = yield* localStorePath(flags.store)
      const settings = yield* Service.settingsPath
      const url = originOf(host, port)
      if (!noStart) yield* Service.requireFreePort({ host, port })
      yield* confirm(`Install a service that serves ${store} on ${host}, port ${port}?`)

      const isNew = !(yield* hasPeople(store))
      const installed_at = new Date(yield* Clock.currentTimeMillis).toISOString()
      yield* mergeObject(settings, { host, port, database_url: `sqlite:///${store}`, installed_at })
      yield* Effect.onError(Service.registerService, () =>
        Effect.ignore(Effect.all([files.remove(settings), supervisor.unregister]))
      )
      // Commands that already use this store need no login, and a saved credential is some other server's.
      const saved = yield* readObject(profile.path)
      const selected = isNew && !saved.token && !saved.api_key
      if (selected) yield* mergeObject(profile.path, { api_url: `${url}/api` })
      if (!noStart) yield* Service.startService
      return { url, store, settings, running: !noStart, has_owner: !isNew, selected, advice: supervisor.advice }
    }),
  json: ({ advice: _advice, ...installed }) => installed,
  text: ({ url, store, running, has_owner, selected, advice }) => [
    done("Installed", `a server of ${store} at ${url}`),
    !running && "Start it with: chaotic system start",
    !selected && dim(`To connect a client: chaotic config set-url ${url}`),
    has_owner
      ? dim("The store's owner gets in with chaotic auth set-password or chaotic auth keys create, run here.")
      : "The first account owns it, so make yours now: chaotic auth signup",
    advice && dim(advice)
  ]
})

export const reconfigure = command({
  summary: "Show the server's address, or change it and restart",
  example: "chaotic system reconfigure --port 8080 --yes",
  params: { host: hostFlag, port: portFlag },
  run: (flags) =>
    Effect.gen(function* () {
      const before = yield* Service.ownService
      const { settings } = before
      const after = { host: flags.host ?? before.host, port: flags.port ?? before.port }
      const url = originOf(after.host, after.port)
      if (after.host === before.host && after.port === before.port) return { ...after, url, settings, changed: false }

      const profile = yield* activeProfile
      const supervisor = yield* findSupervisor
      if (after.port !== before.port) yield* Service.requireFreePort(after)
      yield* confirm(`Serve on ${after.host}, port ${after.port}?`)
      const wasRunning = yield* supervisor.isRunning
      const moveTo = Effect.fnUntraced(function* ({ host, port }: Service.Address) {
        yield* mergeObject(settings, { host, port })
        if (wasRunning) yield* Effect.zipRight(supervisor.stop, Service.startService)
      })
      yield* Effect.onError(moveTo(after), () => Effect.ignore(moveTo(before)))
      const { api_url } = yield* readObject(profile.path)
      if (api_url === `${before.url}/api`) yield* mergeObject(profile.path, { api_url: `${url}/api` })
      return { ...after, url, settings, changed: true }
    }),
  text: ({ host, port, url, settings, changed }) =>
    changed ? done("Moved", `the server to ${url}`) : fields({ Host: host, Port: port, URL: url, Settings: settings })
})

export const uninstall = command({
  summary: "Stop the server and remove its service, keeping the store and its backups",
  example: "chaotic system uninstall --yes",
  run: () =>
    Effect.gen(function* () {
      const { settings, store } = yield* Service.installedService
      const supervisor = yield* findSupervisor
      yield* confirm(`Stop the server, and remove its service and ${settings}?`)
      yield* (yield* supervisor.isRunning) ? supervisor.stop : Effect.ignore(supervisor.stop)
      yield* supervisor.unregister
      yield* (yield* Files).remove(settings)
      return { uninstalled: true, store }
    }),
  text: ({ store }) => [done("Uninstalled", "the server"), dim(`Its data is kept${store ? ` in ${store}` : ""}.`)]
})
