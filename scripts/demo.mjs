// The agent loop, with the real commands, on a store that is thrown away afterwards.
import { execFileSync, spawn } from "node:child_process"
import { once } from "node:events"
import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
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

const settings = { PATH: process.env.PATH, HOME: folder, CHAOTIC_HOME: join(folder, "home") }

/**
 * Starts a command as an agent of some name, as a person with a `key`, or with neither as a script of yours. It is
 * shown, with its output, when it ends.
 */
const chaotic = (who, ...words) => {
  const agent = typeof who === "string" ? who : undefined
  const env = { ...settings, CHAOTIC_AGENT: agent, CHAOTIC_API_KEY: who?.key }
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
      `${who?.key ? "(you) " : ""}$ ${agent ? `CHAOTIC_AGENT=${agent} ` : ""}chaotic ${typed}\n${output.trimEnd()}${code ? `\n[exit ${code}]` : ""}`
    )
    return code
  })
  return { child, ended, said: () => output }
}

const expect = (isSo, what) => {
  if (!isSo) throw new Error(`The demo expected ${what}.`)
}

const step = async (who, ...words) =>
  expect((await chaotic(who, ...words).ended) === 0, `${words.join(" ")} to succeed`)

/** Succeeds with what the refusal said. */
const refused = async (who, ...words) => {
  const { ended, said } = chaotic(who, ...words)
  expect((await ended) === 1, `${words.join(" ")} to be refused`)
  return said()
}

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
await step(other, "issue", "next")

// At a terminal you need no key. This script has no terminal, so it would count as an agent without one.
const minting = [launcher, "auth", "keys", "create", "demo", "--json"]
const you = JSON.parse(execFileSync(process.execPath, minting, { cwd: folder, env: settings }))

say("You set two rules for closing: a command must pass, and a person must say yes.")
await step(you, "ritual", "create", "changelog", "The release has notes", "--run", "ls CHANGELOG.md")
await step(you, "ritual", "create", "sign-off", "Is it fit to ship?", "--trigger", "ticket_close", "--mode", "gate")

say(`${other} says that it is done. The check is run, and says otherwise.`)
await refused(other, "issue", "close", "APP-2")

say(`${other} writes the notes. Now the check passes, and only the gate is left, which no agent can lift.`)
writeFileSync(join(folder, "CHANGELOG.md"), "Login works.\n")
const refusal = await refused(other, "issue", "close", "APP-2")
await refused(other, "ritual", "complete", "sign-off", "--ticket", "APP-2", "--note", "Trust me")

say(`You say yes before ${other} has begun to wait. The wait that the refusal gave it still sees that.`)
await step(you, "ritual", "complete", "sign-off", "--ticket", "APP-2", "--note", "Ship it")
await step(other, .../chaotic (await .*)/.exec(refusal)[1].split(" "), "--timeout", "30s")
await step(undefined, "issue", "list")
