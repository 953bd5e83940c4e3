import { mkdirSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { onTestFinished } from "vitest"
import { chaotic } from "../../src/commands/chaotic/program.js"
import { type BuiltOptions, startBuilt } from "./built.js"
import { temporaryFolder } from "./folders.js"
import { type InProcessOptions, runInProcess } from "./inProcess.js"

/** Splits on spaces. Pass an array for words that hold any. */
type Words = string | ReadonlyArray<string>
const argv = (words: Words) => (typeof words === "string" ? words.split(" ").filter(Boolean) : words)

/** A working folder named `app` and a chaotic home of its own, with nothing set up. */
export const makeWorkspace = (baseEnv: Record<string, string> = {}) => {
  const root = temporaryFolder()
  const cwd = join(root, "app")
  const home = join(root, "home")
  mkdirSync(cwd)
  const options = <O extends { env?: object }>(extra?: O) => ({
    cwd,
    ...extra,
    env: { PATH: process.env.PATH, USER: "ada", CHAOTIC_HOME: home, ...baseEnv, ...extra?.env }
  })

  /** In this process, on the caller's clock. */
  const effect = (words: Words, extra?: Partial<InProcessOptions>) => runInProcess(chaotic, argv(words), options(extra))
  const run = (words: Words, extra?: Partial<InProcessOptions>) => Effect.runPromise(effect(words, extra))

  /** The built command, as a process that ends with the test at the latest. */
  const start = (words: Words, extra?: Partial<BuiltOptions>) => {
    const started = startBuilt("chaotic", argv(words), options(extra))
    onTestFinished(() => void started.child.kill("SIGKILL"))
    return started
  }

  return {
    root,
    cwd,
    home,
    store: join(home, "data/workgate.db"),
    effect,
    run,
    start,
    /** The JSON of a command that must succeed. */
    json: async (words: Words, extra?: Partial<InProcessOptions>) => {
      const result = await run(["--json", ...argv(words)], extra)
      if (result.code !== 0) throw new Error(`${words} exited ${result.code}: ${result.stdout}${result.stderr}`)
      return result.json
    },
    /** Starts the built server on this workspace's store, and resolves to its origin. */
    serve: async (flags = "", extra?: Partial<BuiltOptions>) => {
      const server = start(`serve --port 0 --json ${flags}`, extra)
      const [, url] = await server.shows("stdout", /"url":"([^"]+)"/)
      return { ...server, url }
    }
  }
}

/** A workspace with a local store and the project APP. */
export const initialised = async (env?: Record<string, string>) => {
  const workspace = makeWorkspace(env)
  await workspace.json("init --key APP")
  return workspace
}

/** A workspace logged in to the server at `origin`, as a new account with a new team and a project of this key. */
export const signedUp = async (origin: string, key = "APP") => {
  const workspace = makeWorkspace({ CHAOTIC_API_URL: `${origin}/api` })
  await workspace.json(`auth signup --name Ada --email ada-${key.toLowerCase()}@example.com --password long-enough`)
  await workspace.json(`team create Team ${key}`)
  await workspace.json(`project create App ${key}`)
  return workspace
}

export const asAgent = (name: string) => ({ env: { CHAOTIC_AGENT: name } })

/** A person at a terminal. */
export const atTerminal = { columns: 100 }
