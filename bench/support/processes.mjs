import { spawn, spawnSync } from "node:child_process"
import { once } from "node:events"
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { median } from "./report.mjs"

// An invocation is `{ argv, cwd, env, input }`. Its environment is only PATH and what it names, so neither the user's
// settings nor NODE_EXTRA_CA_CERTS, which slows every Node process, can reach it.

const undo = []

export const cleanUp = () => {
  for (const step of undo.splice(0).reverse()) step()
}

/** An empty folder that is removed after the suite. */
export const scratchFolder = () => {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "workgate-bench-")))
  undo.push(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

/** The start of the argv of a built command. */
export const built = (name) => [process.execPath, fileURLToPath(new URL(`../../dist/${name}.cjs`, import.meta.url))]

const optionsOf = ({ cwd, env, input }) => ({ cwd, input, env: { PATH: process.env.PATH, HOME: cwd, ...env } })

const finish = (invocation) => {
  const [command, ...args] = invocation.argv
  return spawnSync(command, args, { ...optionsOf(invocation), encoding: "utf8", maxBuffer: 2 ** 30 })
}

export const succeeds = (invocation) => finish(invocation).status === 0

/** Runs to the end, insists on success, and returns stdout. */
export const run = (invocation) => {
  const result = finish(invocation)
  if (result.status === 0) return result.stdout
  throw new Error(`${invocation.argv.join(" ")} failed: ${result.error ?? ""}${result.stdout}${result.stderr}`)
}

/** Starts a process that is killed after the suite. */
export const start = (invocation) => {
  const [command, ...args] = invocation.argv
  const child = spawn(command, args, optionsOf(invocation))
  undo.push(() => child.kill("SIGKILL"))
  return child
}

export const firstOutput = async (stream) => String((await once(stream, "data"))[0])

export const bareNode = () => {
  const cwd = scratchFolder()
  writeFileSync(join(cwd, "empty.cjs"), "")
  return { argv: [process.execPath, "empty.cjs"], cwd }
}

/**
 * The median whole-process time of each contender, in milliseconds. They take turns, so that all meet the same
 * machine. A contender is an invocation, or a function from the round's number to one; a falsy one is left out.
 */
export const race = (contenders, { rounds = 15, warmUps = 2 } = {}) => {
  const entries = Object.entries(contenders).filter(([, contender]) => contender)
  const times = Object.fromEntries(entries.map(([name]) => [name, []]))
  for (let round = 0; round < warmUps + rounds; round++) {
    for (const [name, contender] of entries) {
      const invocation = typeof contender === "function" ? contender(round) : contender
      const began = performance.now()
      run(invocation)
      if (round >= warmUps) times[name].push(performance.now() - began)
    }
  }
  return Object.fromEntries(entries.map(([name]) => [name, median(times[name])]))
}

/** The peak resident memory of a Node invocation, in megabytes. */
export const peakMegabytes = (invocation) => {
  const probe = join(scratchFolder(), "probe.cjs")
  const record = "require('fs').writeFileSync(__filename + '.kb', String(process.resourceUsage().maxRSS))"
  writeFileSync(probe, `process.on("exit", () => ${record})`)
  const [node, ...args] = invocation.argv
  // A child's peak starts at that of whatever forked it, so a small shell forks it instead of this process.
  run({ ...invocation, argv: ["sh", "-c", '"$@"; exit $?', "sh", node, "--require", probe, ...args] })
  return (Number(readFileSync(`${probe}.kb`, "utf8")) * 1024) / 1e6
}

/** The time of each of a series of calls, in milliseconds. */
export const timeCalls = async (send, { rounds, warmUps }) => {
  const times = []
  for (let round = 0; round < warmUps + rounds; round++) {
    const began = performance.now()
    await send(round)
    if (round >= warmUps) times.push(performance.now() - began)
  }
  return times
}
