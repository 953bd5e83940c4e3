import { readFileSync, writeFileSync } from "node:fs"
import { expect, it } from "@effect/vitest"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as FastCheck from "effect/FastCheck"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as TestClock from "effect/TestClock"
import { Host } from "../../src/services/Host.js"
import { Sandbox } from "../../src/services/Sandbox.js"
import { Subprocess } from "../../src/services/Subprocess.js"
import { makeBoundedLog } from "../../src/services/sandbox/BoundedLog.js"
import { temporaryFolder } from "../support/folders.js"
import { isRunning } from "../support/processes.js"

const run = (script: string, job = {}, env = {}) =>
  Effect.flatMap(Sandbox, (sandbox) =>
    sandbox.run({
      command: ["sh", "-c", script],
      folder: temporaryFolder(),
      timeLimitSeconds: 600,
      maxLogBytes: 1000,
      ...job
    })
  ).pipe(
    Effect.provide(
      Layer.provide(Sandbox.layer, [
        Subprocess.layer,
        Layer.succeed(Host, { env: { PATH: process.env.PATH, SECRET: "s", ...env }, cwd: "/" })
      ])
    )
  )

it.live("passes on only the environment that it is given", () =>
  Effect.gen(function* () {
    const outcome = yield* run("echo $SECRET/$GIVEN; kill -9 $$", { env: { GIVEN: "g" } })
    expect(outcome).toEqual({ exitCode: 137, timedOut: false, log: "/g\n", omittedBytes: 0 })
  })
)

it.live.each([
  "sleep 999",
  "sleep 999 >/dev/null 2>&1",
  ...(process.platform === "linux" ? ["setsid sleep 999 >/dev/null 2>&1"] : [])
])("ends `%s &` with the command", (child) =>
  Effect.gen(function* () {
    const { exitCode, log } = yield* run(`${child} & echo $!; ps -p $! >/dev/null`)
    expect([exitCode, isRunning(log.trim())]).toEqual([0, false])
  })
)

it.effect("stops at the time limit with 124, and keeps the log", () =>
  Effect.gen(function* () {
    const spoke = yield* Deferred.make()
    const running = yield* Effect.fork(run("echo $$; exec sleep 999", { echo: () => Deferred.succeed(spoke, 1) }))
    yield* Deferred.await(spoke)
    const outcome = yield* Effect.race(Fiber.join(running), Effect.forever(TestClock.adjust("1 minute")))
    expect(outcome).toMatchObject({ exitCode: 124, timedOut: true })
    expect(isRunning(outcome.log.trim())).toBe(false)
  })
)

it.live("bounds the log and the echo", () =>
  Effect.gen(function* () {
    const echoed = []
    const { log, omittedBytes } = yield* run("yes | head -c 9999996; echo end", {
      echo: (lines) => Effect.sync(() => echoed.push(lines))
    })
    expect(omittedBytes).toBe(9_999_000)
    expect(log).toBe(`${"y\n".repeat(250)}\n[9999000 bytes left out]\n${"y\n".repeat(248)}end\n`)
    expect(echoed.join("")).toBe(`${"y\n".repeat(250)}[the rest is not shown]\n`)
  })
)

it("keeps a log's start and end however it is chunked", () => {
  const property = FastCheck.property(
    FastCheck.array(FastCheck.string({ maxLength: 40, size: "max" }), { maxLength: 5 }),
    (chunks) => {
      const log = makeBoundedLog(20)
      for (const chunk of chunks) log.append(Buffer.from(chunk))
      const all = chunks.join("")
      expect(log.text()).toBe(
        all.length <= 20 ? all : `${all.slice(0, 10)}\n[${all.length - 20} bytes left out]\n${all.slice(-10)}`
      )
    }
  )
  FastCheck.assert(property, { seed: 1 })
})

/** A stand-in for Docker that records its arguments and environment, and runs what follows the image on the host. */
const withDocker = (script: string) => {
  const bin = temporaryFolder()
  const engine = `#!/bin/sh\necho "$* $SECRET" >> ${bin}/calls\n[ $1 = run ] || exit 0\nwhile [ "$1" != image ]; do shift; done; shift; ENGINE=$$ exec "$@"`
  writeFileSync(`${bin}/docker`, engine, { mode: 0o755 })
  const container = { engine: "docker", image: "image", namePrefix: "test" }
  return {
    outcome: run(script, { container }, { PATH: `${bin}:${process.env.PATH}` }),
    calls: () => readFileSync(`${bin}/calls`, "utf8")
  }
}

it.live("tells a command's exit 125 from the engine's, and never runs as root", () =>
  Effect.gen(function* () {
    const { outcome, calls } = withDocker("echo oops >&2; exit 125")
    expect(yield* outcome).toMatchObject({ exitCode: 125, log: "oops\n" })
    expect(calls()).toMatch(/^run --rm --name test-[0-9a-f]{12} --network=none .* --user [1-9]\d*:\d+ .*exit 125 \n$/s)
  })
)

it.live("fails, and removes the container, when the engine dies under the command", () =>
  Effect.gen(function* () {
    const { outcome, calls } = withDocker("kill -9 $ENGINE")
    expect((yield* Effect.flip(outcome))._tag).toBe("SandboxError")
    expect(calls()).toMatch(/\nkill test-\w+ \nrm --force test-\w+ \n$/)
  })
)
