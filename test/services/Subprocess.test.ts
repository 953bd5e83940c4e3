import { join } from "node:path"
import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import { Subprocess } from "../../src/services/Subprocess.js"
import { temporaryFolder } from "../support/folders.js"
import { isRunning, pidIn } from "../support/processes.js"

const sh = (script: string, extra = {}) =>
  Subprocess.live().run({ command: "sh", args: ["-c", script], env: { PATH: process.env.PATH }, ...extra })

it.live("gives the exit code and the output, and inherits no environment", () =>
  Effect.gen(function* () {
    let output = ""
    const onOutput = (chunk) => {
      output += chunk
    }
    expect(yield* sh('cat; echo "[$HOME]"; exit 3', { stdin: "in ", onOutput })).toBe(3)
    expect(output).toBe("in []\n")
    expect(yield* sh("kill -TERM $$", { stdin: "x".repeat(1e6) })).toBe(143)
    const missing = Subprocess.live().run({ command: "no-such-program", args: [], env: {} })
    expect((yield* Effect.flip(missing)).message).toBe("Cannot start no-such-program: not found.")
  })
)

it.live("ends a background child when its parent exits", () =>
  Effect.gen(function* () {
    const cwd = temporaryFolder()
    expect(yield* sh("sleep 999 & echo $! > pid", { cwd, onOutput: () => {} })).toBe(0)
    expect(isRunning(yield* Effect.promise(() => pidIn(join(cwd, "pid"))))).toBe(false)
  })
)

it.live("on interruption, kills even children that ignore SIGTERM", () =>
  Effect.gen(function* () {
    const cwd = temporaryFolder()
    const running = yield* Effect.fork(sh("trap '' TERM; sleep 999 & echo $! > pid; wait", { cwd }))
    const pid = yield* Effect.promise(() => pidIn(join(cwd, "pid")))
    expect(isRunning(pid)).toBe(true)
    yield* Fiber.interrupt(running)
    expect(isRunning(pid)).toBe(false)
  })
)

it.live("a guard changes neither the exit code nor the output, and leaves with the child", () =>
  Effect.gen(function* () {
    let output = ""
    const onOutput = (chunk) => {
      output += chunk
    }
    const listSiblings = `ps -A -ww -o ppid= -o pid= -o args= | grep "^ *$PPID .*read -r group" | grep -v grep; exit 3`
    expect(yield* sh(`cat; ${listSiblings}`, { stdin: "in\n", onOutput, diesWithUs: true })).toBe(3)
    const [, guard] = /^in\n *\d+ +(\d+) .*\n$/.exec(output) ?? []
    expect(guard).toBeDefined()
    yield* Effect.promise(() => expect.poll(() => isRunning(Number(guard)), { timeout: 30_000 }).toBe(false))
  })
)
