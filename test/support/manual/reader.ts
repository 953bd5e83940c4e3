import { spawn } from "node:child_process"
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { expect, onTestFinished } from "vitest"
import { defaultPort } from "../../../src/schemas/chaotic/wire.js"
import { builtPath, codeCache, watchProcess } from "../built.js"
import { temporaryFolder } from "../folders.js"
import { freePort } from "../http.js"

/** What an example could reach that is not the test's own. A server only writes `APP_BASE_URL` into its links. */
const outside = [
  new RegExp(`\\b${defaultPort}\\b`),
  /(?<!APP_BASE_URL=https):\/\/(?!(\S*@)?(127\.0\.0\.1|localhost)\b)/,
  /--host (?!127\.)/,
  /docker\.io/
]

/**
 * Someone who types the manual's examples at real terminals (`script` makes them), with the built commands on the PATH
 * and an empty home. `swaps` turns the examples' hosts, ports and tokens into the test's own.
 */
export const newReader = async (swaps: Record<string, string | number> = {}) => {
  const home = temporaryFolder()
  const [cwd, bin, variables] = ["app", "bin", "variables"].map((name) => join(home, name))
  for (const folder of [cwd, bin]) mkdirSync(folder)
  for (const program of ["chaotic", "shwarm"]) symlinkSync(builtPath(program), join(bin, program))
  writeFileSync(variables, "")
  const port = await freePort()
  swaps[defaultPort] ??= port
  const env: Record<string, string | undefined> = {
    PATH: `${bin}:${process.env.PATH}`,
    HOME: home,
    USER: "ada",
    SHELL: "/bin/bash",
    NO_COLOR: "1",
    XDG_CACHE_HOME: codeCache,
    // No default may lead to a real server or to the machine's own packages.
    PORT: `${port}`,
    SHWARM_SERVER: `http://127.0.0.1:${port}`,
    npm_config_prefix: join(home, "global"),
    npm_config_offline: "true"
  }

  const swapped = (text: string) => {
    const ours = Object.entries(swaps).reduce((text, [from, to]) => text.replaceAll(from, `${to}`), text)
    for (const place of outside) expect(ours).not.toMatch(place)
    return ours
  }

  /** Types a command in a new terminal, which has the variables that earlier commands set. */
  const start = (command: string) => {
    const lines = [`. ${variables}`, "set -aeo pipefail", swapped(command)].join("\n")
    const { child, done, shows } = watchProcess(spawn("script", ["-qec", lines, "/dev/null"], { cwd, env }))
    child.stdin.on("error", () => {})
    /** Resolves to what the terminal showed. */
    const ends = async (code = 0) => {
      const { stdout, code: actual } = await done
      expect(actual, `${command}\n${stdout}`).toBe(code)
      return stdout.replaceAll("\r", "")
    }
    const pressCtrlC = () => {
      child.stdin.write("\x03")
      return done
    }
    onTestFinished(async () => void (await pressCtrlC()))
    return {
      ends,
      pressCtrlC,
      shows: (pattern: RegExp) => shows("stdout", pattern),
      answer: async (prompt: RegExp, text: string) => {
        await shows("stdout", prompt)
        child.stdin.write(`${text}\n`)
      }
    }
  }

  /** Runs a command to its success, answering its one prompt if it has one. */
  const run = async (command: string, ...reply: [] | [prompt: RegExp, text: string]) => {
    const terminal = start(`trap 'export -p > ${variables}' EXIT\n${command}`)
    if (reply.length > 0) await terminal.answer(...reply)
    return terminal.ends()
  }

  const write = (file: string, content: string) => {
    mkdirSync(dirname(join(cwd, file)), { recursive: true })
    writeFileSync(join(cwd, file), content, { mode: 0o755 })
  }

  return {
    home,
    cwd,
    env,
    port,
    swaps,
    swapped,
    start,
    run,
    write,
    json: async (command: string, code = 0) => JSON.parse(await start(`${command} 2>/dev/null`).ends(code)),
    /** Puts a shell script on the PATH in place of another's program. */
    standIn: (program: string, script: string) => write(`../bin/${program}`, `#!/bin/sh\nset -e\n${script}\n`),
    /** Leaves a server running, in a terminal of its own instead of the background. */
    serve: async (command: string) => {
      const terminal = start(command.replace(/ &( +#.*)?$/, ""))
      await terminal.shows(/Serving/)
      return terminal
    },
    /** Runs a command that waits, and once it says so, another that must wake it. */
    wake: async (command: string, cause: string) => {
      const terminal = start(command)
      await terminal.shows(/Waiting/)
      await run(cause)
      return terminal.ends()
    }
  }
}
