// The agent loop, with the real commands, on a store that is thrown away afterwards.
import { spawn } from "node:child_process"
import { once } from "node:events"
import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { fileURLToPath } from "node:url"

const launcher = fileURLToPath(new URL("../dist/chaotic.cjs", import.meta.url))
const folder = mkdtempSync(join(tmpdir(), "workgate-demo-"))
const running = new Set()
process.on("SIGINT", () => process.exit(130))
process.on("exit", () => {
  for (const child of running) child.kill()
  rmSync(folder, { recursive: true, force: true })
})

const say = (text) => console.log(`\n# ${text}`)

/** Starts a command as an agent (or, with no name, as a script of yours). It is shown, with its output, when it ends. */
const chaotic = (agent, ...words) => {
  const env = { PATH: process.env.PATH, HOME: folder, CHAOTIC_HOME: join(folder, "home"), CHAOTIC_AGENT: agent }
  const child = spawn(process.execPath, [launcher, ...words], { cwd: folder, env, stdio: ["ignore", "pipe", "pipe"] })
  running.add(child)
  let output = ""
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      output += chunk
    })
  }
  const typed = words.map((word) => (word.includes(" ") ? JSON.stringify(word) : word)).join(" ")
  const ended = once(child, "close").then(([code]) => {
    running.delete(child)
    console.log(
      `$ ${agent ? `CHAOTIC_AGENT=${agent} ` : ""}chaotic ${typed}\n${output.trimEnd()}${code ? `\n[exit ${code}]` : ""}`
    )
    return code
  })
  return { child, ended }
}

const expect = (isSo, what) => {
  if (!isSo) throw new Error(`The demo expected ${what}.`)
}

const step = async (agent, ...words) =>
  expect((await chaotic(agent, ...words).ended) === 0, `${words.join(" ")} to succeed`)

say("No server and no account: one command sets up a folder.")
await step(undefined, "init", "--key", "APP", "--name", "Demo")
await step(undefined, "issue", "create", "Fix login", "--priority", "high")
await step(undefined, "issue", "create", "Ship the release", "--priority", "urgent", "--blocked-by", "APP-1")

say("Only unblocked work is ready.")
await step(undefined, "issue", "ready")

say("Two agents race for it. Exactly one wins.")
const agents = ["red", "blue"]
const codes = await Promise.all(
  agents.map((agent) => chaotic(agent, "issue", "start", "APP-1", "--lease", "30m").ended)
)
expect(codes.toSorted().join() === "0,1", "one winner")
const [winner, other] = codes[0] === 0 ? agents : agents.toReversed()

say(`${winner} waits for an answer, and ${other}'s comment wakes it.`)
const waiter = chaotic(winner, "await", "issue", "APP-1", "--type", "commented", "--timeout", "30s")
await once(waiter.child.stderr, "data")
await step(other, "issue", "comment", "APP-1", "The session cookie is the cause")
expect((await waiter.ended) === 0, "the waiter to wake")

say("Closing the issue frees the one that it blocked.")
await step(winner, "issue", "close", "APP-1")
await step(other, "issue", "ready")
