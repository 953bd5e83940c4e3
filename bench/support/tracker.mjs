import { copyFileSync, mkdirSync } from "node:fs"
import { join } from "node:path"
import { sampleFile } from "./beadsFile.mjs"
import { built, firstOutput, run, scratchFolder, start } from "./processes.mjs"
import { preparation } from "./workloads.mjs"

/** A folder with its own chaotic home. `chaotic(...words)` is the invocation of our command there. */
const workspace = (env = {}) => {
  const cwd = join(scratchFolder(), "app")
  mkdirSync(cwd)
  const place = { cwd, env: { CHAOTIC_HOME: join(cwd, ".home"), ...env } }
  return { ...place, chaotic: (...words) => ({ ...place, argv: [...built("chaotic"), ...words] }) }
}

/** A workspace whose local store holds the project APP with this many sample issues. */
export const localTracker = (count) => {
  const local = workspace()
  const { store } = JSON.parse(run(local.chaotic("init", "--key", "APP", "--json")))
  if (count > 0) run(local.chaotic("import", sampleFile(count, { ownStatuses: true })))
  return { ...local, store }
}

/** The same, with all that the workloads look at. */
export const busyTracker = (count) => {
  const local = localTracker(count)
  const asOwner = { ...local.env, CHAOTIC_API_KEY: ownersKey(local) }
  for (const line of preparation) run({ ...local.chaotic(...line.split(" ")), env: asOwner })
  return local
}

/** A workspace with a copy of a local tracker's store, which nothing may have open. */
export const copyOf = (local) => {
  const store = join(scratchFolder(), "copy.db")
  copyFileSync(local.store, store)
  return { ...workspace({ CHAOTIC_STORE: store }), store }
}

export const ownersKey = (local) => JSON.parse(run(local.chaotic("auth", "keys", "create", "bench", "--json"))).key

/** Serves a local tracker, and gives a workspace that uses the server with the owner's key. The original CLI can too. */
export const servedTracker = async (local, { key = ownersKey(local), flags = [] } = {}) => {
  const server = start(local.chaotic("serve", "--port", "0", "--json", ...flags))
  server.stderr.resume()
  const { url } = JSON.parse(await firstOutput(server.stdout))
  const remote = workspace({ CHAOTIC_API_URL: `${url}/api`, CHAOTIC_API_KEY: key })
  run(remote.chaotic("project", "use", "APP"))
  return { ...remote, url, key, server }
}

/** The words of each core command. Each round of `start` and `close` takes an issue of its own, counted from `first`. */
export const coreCommands = (first, rare) => ({
  ready: () => ["issue", "ready"],
  list: () => ["issue", "list"],
  show: (round) => ["issue", "show", `APP-${first + round}`],
  search: () => ["issue", "search", rare],
  create: (round) => ["issue", "create", `Measured issue ${round}`, "--priority", "high"],
  start: (round) => ["issue", "start", `APP-${first + round}`],
  comment: (round) => ["issue", "comment", `APP-${first + round}`, "Reproduced on staging"],
  close: (round) => ["issue", "close", `APP-${first + round}`]
})
