import { createServer } from "node:net"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { NotConfigured, Refused, Unavailable } from "../../../schemas/chaotic/errors.js"
import { readDatabaseUrl } from "../../../schemas/chaotic/storeLocation.js"
import { cannotListen, defaultPort, originOf, serverHeader } from "../../../schemas/chaotic/wire.js"
import { Files } from "../../Files.js"
import { chaoticHome } from "../settings/folder.js"
import { readObject, textAt } from "../settings/jsonFile.js"
import { findSupervisor } from "./supervisors.js"

export interface Address {
  readonly host: string
  readonly port: number
}

/** The service's settings, which it reads as `serve --settings` does. */
export const settingsPath = Effect.map(chaoticHome, (home) => join(home, "server.json"))

/** Undefined when nothing is installed. */
export const findService = Effect.gen(function* () {
  const path = yield* settingsPath
  if (!(yield* (yield* Files).stat(path))) return undefined
  const saved = yield* readObject(path)
  const host = textAt(saved, "host") ?? "127.0.0.1"
  const port = Number(saved.port ?? defaultPort)
  const databaseUrl = textAt(saved, "database_url")
  const location = databaseUrl === undefined ? undefined : yield* readDatabaseUrl("database_url", databaseUrl)
  return {
    host,
    port,
    url: originOf(host, port),
    settings: path,
    /** Null on PostgreSQL. */
    store: location && "path" in location ? location.path : null,
    isOriginal: databaseUrl === undefined
  }
})

export const installedService = Effect.filterOrFail(
  findService,
  (service) => service !== undefined,
  () =>
    new NotConfigured({
      code: "not_installed",
      message: "No server is installed.",
      hint: "Run: chaotic system install"
    })
)

export const originalInstalled = () =>
  new Refused({
    code: "original_installed",
    message: "The installed server is the Python one.",
    hint: "To replace it, run chaotic system uninstall, which keeps its data; chaotic import that; then install again."
  })

/** The Python server can be looked at, stopped and uninstalled from here, but no more. */
export const ownService = Effect.filterOrFail(installedService, ({ isOriginal }) => !isOriginal, originalInstalled)

export const requireFreePort = ({ host, port }: Address) =>
  Effect.async<void, Unavailable>((resume) => {
    const probe = createServer().on("error", ({ message }) => resume(cannotListen(host, port, message)))
    probe.listen(port, host, () => probe.close(() => resume(Effect.void)))
  })

/** Undefined when nothing answers. */
export const healthOf = (url: string) =>
  Effect.tryPromise(() => fetch(`${url}/health`, { signal: AbortSignal.timeout(5000), redirect: "error" })).pipe(
    Effect.map(({ ok, headers }) => ({ isHealthy: ok, version: headers.get(serverHeader) })),
    Effect.orElseSucceed(() => undefined)
  )

/** Points the service at this Node and this installation, either of which may have moved since it was last started. */
export const registerService = Effect.gen(function* () {
  const launcher = join(__dirname, "chaotic.cjs")
  yield* (yield* findSupervisor).register([process.execPath, launcher, "serve", "--settings", yield* settingsPath])
})

const pollMillis = 100
const patienceMillis = 30_000
/** A supervisor can take a moment to report a process that it has started. */
const launchMillis = 2000

/** Succeeds once the server is healthy. One that never is, is stopped, so that it does not restart for ever. */
export const startService = Effect.gen(function* () {
  const service = yield* ownService
  const supervisor = yield* findSupervisor
  yield* requireFreePort(service)
  yield* registerService
  yield* supervisor.start
  for (let waited = 0; waited < patienceMillis; waited += pollMillis) {
    if ((yield* healthOf(service.url))?.isHealthy) return
    if (waited >= launchMillis && !(yield* supervisor.isRunning)) break
    yield* Effect.sleep(pollMillis)
  }
  yield* supervisor.stop
  const message = `The server did not come up at ${service.url}.`
  return yield* new Unavailable({ code: "start_failed", message, hint: "See why with: chaotic system logs" })
})
