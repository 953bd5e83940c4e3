import { expect, it } from "@effect/vitest"
import * as Clock from "effect/Clock"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as TestClock from "effect/TestClock"
import { chaotic } from "../../../src/commands/chaotic/program.js"
import { Forbidden, Unavailable } from "../../../src/schemas/chaotic/errors.js"
import { Tracker } from "../../../src/services/chaotic/Tracker.js"
import { Subprocess } from "../../../src/services/Subprocess.js"
import { makeWorld } from "../../support/backings.js"
import { until } from "../../support/clock.js"
import { temporaryFolder } from "../../support/folders.js"
import { runInProcess } from "../../support/inProcess.js"

const outage = new Unavailable({ code: "network_error", message: "Down.", transient: true })

/** Starts `await issue APP-1` as the agent bot, on a tracker whose calls go through `intercept`, and lets it park. */
const parked = Effect.fnUntraced(function* (
  flags: string,
  { intercept = (_name, _input, real) => real, ...options } = {}
) {
  const world = yield* makeWorld("embedded")
  yield* world.issue("Work")
  const bot = yield* world.agent("bot")
  let looks = 0
  const call = (name, input) =>
    Effect.suspend(() => {
      if (name === "events.next") looks++
      return intercept(name, input, bot.call(name, input))
    })
  const program = {
    ...chaotic,
    layer: (globals) => Layer.merge(chaotic.layer(globals), Layer.succeed(Tracker, { call }))
  }
  const words = `await issue APP-1 --json ${flags}`.trim().split(" ")
  const waiter = yield* Effect.fork(runInProcess(program, words, { cwd: temporaryFolder(), ...options }))
  yield* until(Effect.sync(() => looks > 0))
  const comment = (content: string, as = world.owner) => as.call("comments.create", { issue: "APP-1", content })
  return {
    ...world,
    bot,
    comment,
    result: Fiber.join(waiter),
    isDone: Effect.map(Fiber.poll(waiter), (exit) => exit._tag === "Some")
  }
})

const predicate = (run) => ({ subprocess: Layer.succeed(Subprocess, { run, launch: () => Effect.void }) })

it.scoped("prints the first event that passes the filters, as one line with every key", () =>
  Effect.gen(function* () {
    const { owner, bot, comment, result } = yield* parked("--type COMMENTED,assigned")
    yield* comment("my own", bot)
    yield* owner.call("issues.move", { issue: "APP-1", status: "todo" })
    yield* comment("first")
    yield* comment("second")
    const { code, stdout, json } = yield* result
    expect([code, stdout.split("\n").length, json.new_value]).toEqual([0, 2, "first"])
    expect(Object.keys(json).slice(0, 16).join(" ")).toBe(
      "id activity_type created_at user_id user_name user_email issue_id issue_identifier issue_title document_id document_title document_icon field_name old_value new_value sprint_name"
    )
  })
)

it.scoped("a timeout is 124 with nothing on stdout, and says that own events were skipped", () =>
  Effect.gen(function* () {
    const { bot, comment, result, isDone } = yield* parked("--timeout 1m")
    yield* comment("talking to myself", bot)
    yield* TestClock.adjust("59 seconds")
    expect(yield* isDone).toBe(false)
    yield* TestClock.adjust("1 second")
    expect(yield* result).toMatchObject({
      code: 124,
      stdout: "",
      stderr: expect.stringContaining("Skipped 1 of your own events;")
    })
  })
)

it.scoped("an event in the last moment is found by the last look", () =>
  Effect.gen(function* () {
    const neverWoken = (_, { wait_ms }, real) => (wait_ms > 0 ? Effect.never : real)
    const { comment, result } = yield* parked("--timeout 4", { intercept: neverWoken })
    yield* TestClock.adjust("3999 millis")
    yield* comment("just in time")
    yield* TestClock.adjust("1 millis")
    expect((yield* result).json.new_value).toBe("just in time")
  })
)

it.scoped("an outage is retried after 1, 2, 4, 8, 16, 30 and 30 seconds, and loses nothing", () =>
  Effect.gen(function* () {
    const attempts: Array<number> = []
    const flaky = (name, _, real) =>
      Effect.flatMap(Clock.currentTimeMillis, (now) =>
        name === "events.next" && attempts.push(now) < 8 ? outage : real
      )
    const { comment, result } = yield* parked("", { intercept: flaky })
    yield* comment("during the outage")
    yield* TestClock.adjust("2 minutes")
    const { json, stderr } = yield* result
    expect([json.new_value, stderr.match(/Trying again/g).length]).toEqual(["during the outage", 7])
    for (const [n, seconds] of [1, 2, 4, 8, 16, 30, 30].entries()) {
      expect(Math.abs((attempts[n + 1] - attempts[n]) / (seconds * 1000) - 1)).toBeLessThanOrEqual(0.251)
    }
  })
)

it.scoped("a refusal is exit 1 on stderr, and an endless outage is a timeout", () =>
  Effect.gen(function* () {
    const failingWith = (error) => ({ intercept: (name, _, real) => (name === "events.next" ? error : real) })
    const refused = yield* parked("", failingWith(new Forbidden({ code: "forbidden", message: "No." })))
    expect(yield* refused.result).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("Error: No.") })
    const down = yield* parked("--timeout 10", failingWith(outage))
    yield* TestClock.adjust("10 seconds")
    expect((yield* down.result).code).toBe(124)
  })
)

it.scoped("one's own lease running out wakes one", () =>
  Effect.gen(function* () {
    const { bot, result } = yield* parked("")
    yield* bot.call("issues.claim", { issue: "APP-1", lease_seconds: 60 })
    yield* TestClock.adjust("1 minute")
    expect((yield* result).json).toMatchObject({ activity_type: "lease_expired", new_value: "todo" })
  })
)

it.scoped.each([
  ["", 1],
  ["--type commented", 1],
  ["--type deleted", 0]
])("the target's deletion", ([flags, code]) =>
  Effect.gen(function* () {
    const { owner, result } = yield* parked(flags)
    yield* owner.call("issues.delete", { issue: "APP-1" })
    expect((yield* result).code).toBe(code)
  })
)

it.scoped("--until gets each event on stdin and no credential, and exit 0 wakes", () =>
  Effect.gen(function* () {
    const runs = []
    const judge = (invocation) => Effect.sync(() => (runs.push(invocation) === 1 ? 1 : 0))
    const { comment, result } = yield* parked("--until judge", {
      ...predicate(judge),
      env: { CHAOTIC_TOKEN: "secret", KEPT: "1" }
    })
    yield* comment("$(rejected)")
    yield* comment("accepted")
    const { stdout } = yield* result
    expect(runs[1]).toMatchObject({ command: "sh", args: ["-c", "judge"], stdin: stdout })
    expect(runs[1].env).toEqual({ KEPT: "1" })
  })
)

it.scoped.each([
  ["30 seconds", "", 1],
  ["7 seconds", "--timeout 5", 124],
  ["SIGINT", "", 130],
  ["SIGTERM", "", 143]
])("a running predicate is interrupted", ([ending, flags, code]) =>
  Effect.gen(function* () {
    let state = "idle"
    const enter = (next: string) =>
      Effect.sync(() => {
        state = next
      })
    const signal = yield* Deferred.make<NodeJS.Signals>()
    const hanging = () =>
      Effect.zipRight(enter("running"), Effect.never).pipe(Effect.onInterrupt(() => enter("stopped")))
    const { comment, result } = yield* parked(`--until hang ${flags}`, { ...predicate(hanging), signal })
    yield* comment("go")
    yield* until(Effect.sync(() => state === "running"))
    yield* ending.startsWith("SIG") ? Deferred.succeed(signal, ending) : TestClock.adjust(ending)
    expect([(yield* result).code, (yield* result).stdout, state]).toEqual([code, "", "stopped"])
  })
)
