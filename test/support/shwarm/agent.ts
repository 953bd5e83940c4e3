import * as Effect from "effect/Effect"
import { program } from "../../../src/commands/shwarm/program.js"
import { startBuilt } from "../built.js"
import { temporaryFolder } from "../folders.js"
import { runInProcess } from "../inProcess.js"
import { startShwarm } from "./server.js"

/** A server, and an agent of @myra's with a key for it in the environment and a folder of its own. */
export const withAgent = async (generation: "review" | "status" = "review", extraEnv = {}) => {
  const server = await startShwarm(generation)
  const key = server.issueKey("@myra")
  const [home, tmp] = [temporaryFolder(), temporaryFolder()]
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    TMPDIR: tmp,
    SHWARM_CONFIG_DIR: `${home}/config`,
    SHWARM_SERVER: server.origin,
    SHWARM_KEY: key.secret,
    ...extraEnv
  }
  const split = (line) => (typeof line === "string" ? line.split(" ") : line)
  const within = (options) => ({ cwd: home, ...options, env: { ...env, ...options?.env } })
  return {
    server,
    key,
    home,
    tmp,
    env,
    /** Runs a command line in this process. Words that hold spaces need the array form. */
    shwarm: (line: string | Array<string>, options?) =>
      Effect.runPromise(runInProcess(program, split(line), within(options))),
    start: (line: string | Array<string>, options?) => startBuilt("shwarm", split(line), within(options))
  }
}
