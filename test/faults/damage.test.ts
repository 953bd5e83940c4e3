import { once } from "node:events"
import { readFileSync, writeFileSync } from "node:fs"
import { connect, createServer } from "node:net"
import { join } from "node:path"
import { it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as TestClock from "effect/TestClock"
import { expect, onTestFinished, test } from "vitest"
import { makeWorld } from "../support/backings.js"
import { initialised } from "../support/chaotic.js"

test.each([
  ["overwritten", (bytes: Buffer) => bytes.fill(0xab, 4096)],
  ["cut short", (bytes: Buffer) => bytes.subarray(0, 20_000)]
])("a store that is %s gets a clear error and is left as it was", async (_, damage) => {
  const { json, run, store } = await initialised()
  await json("issue create Work")
  const damaged = damage(readFileSync(store))
  writeFileSync(store, damaged)
  for (const words of ["issue list", "issue create More", "init"]) {
    const { code, json } = await run(`${words} --json`)
    expect([code, json.code, json.hint]).toEqual([1, "store_error", expect.stringContaining("restore a backup")])
  }
  expect(readFileSync(store).equals(damaged)).toBe(true)
})

/** Passes traffic on to a local port, but cuts the first `cuts` replies short. */
const cuttingProxy = async (port: number, cuts: number) => {
  let left = cuts
  const proxy = createServer((client) => {
    const server = connect(port, "127.0.0.1")
    client.on("error", () => {}).pipe(server)
    server
      .on("error", () => {})
      .on("data", (bytes) => (left-- > 0 ? client.end(bytes.subarray(0, -20)) : client.write(bytes)))
  }).listen(0, "127.0.0.1")
  onTestFinished(() => void proxy.close())
  await once(proxy, "listening")
  return `http://127.0.0.1:${proxy.address().port}/api`
}

test("a reply that is cut off is asked for again, and the write is made once", async () => {
  const { json, run, serve } = await initialised()
  const port = Number(new URL((await serve()).url).port)
  const { key } = await json("auth keys create test")
  const through = async (cuts: number) => ({
    env: { CHAOTIC_API_URL: await cuttingProxy(port, cuts), CHAOTIC_API_KEY: key, CHAOTIC_PROJECT: "APP" }
  })
  expect((await json("issue create Once", await through(2))).identifier).toBe("APP-1")
  const lost = await run("issue comment APP-1 Once --json", await through(99))
  expect(lost.json).toMatchObject({ code: "network_error", hint: expect.stringContaining("check whether it was made") })
  expect(await json("issue list")).toHaveLength(1)
  expect((await json("issue show APP-1")).comments).toHaveLength(1)
})

test("a waiter whose clock jumps still gets its events, and still ends on time", async () => {
  const { start, json, root } = await initialised()
  const [preload, offset] = [join(root, "clock.cjs"), join(root, "offset")]
  const jumpTo = (hours: number) => writeFileSync(offset, `${hours * 3_600_000}`)
  jumpTo(0)
  const readOffset = `Number(require("fs").readFileSync(${JSON.stringify(offset)}))`
  writeFileSync(preload, `const { now } = Date; Date.now = () => now() + ${readOffset}`)
  const waiting = async (words: string) => {
    const waiter = start(words, { env: { CHAOTIC_AGENT: "waiter", NODE_OPTIONS: `--require ${preload}` } })
    await waiter.shows("stderr", /./)
    return waiter
  }

  const follower = await waiting("await issues --follow --json")
  for (const hours of [1000, -1000]) {
    jumpTo(hours)
    await json(`issue create At${hours}`)
    await follower.shows("stdout", new RegExp(`At${hours}`))
  }
  const timed = await waiting("await issues --type created --timeout 1")
  jumpTo(-2000)
  await json("issue start APP-1")
  await json("issue start APP-2")
  const idle = await waiting("issue next --wait --timeout 1")
  jumpTo(-3000)
  expect([(await timed.done).code, (await idle.done).code]).toEqual([124, 124])
})

it.scoped("a clock that jumps forwards and back loses no event and revives no lease", () =>
  Effect.gen(function* () {
    yield* TestClock.setTime(Date.UTC(2027, 0, 2))
    const { owner, issue, agent } = yield* makeWorld("embedded")
    yield* issue("Work")
    yield* (yield* agent("red")).call("issues.claim", { issue: "APP-1" })
    const { scope, cursor } = yield* owner.call("events.open", { kind: "team" })
    yield* TestClock.setTime(Date.UTC(2030, 0, 1))
    yield* owner.call("comments.create", { issue: "APP-1", content: "from the future" })
    yield* TestClock.setTime(Date.UTC(2020, 0, 1))
    yield* owner.call("comments.create", { issue: "APP-1", content: "from the past" })
    const { events } = yield* owner.call("events.next", { scope, cursor, wait_ms: 0 })
    expect(events.map((event) => event.new_value)).toEqual(["todo", "from the future", "from the past"])
    expect((yield* (yield* agent("blue")).call("issues.claim", { issue: "APP-1" })).assignee_name).toBe("blue")
  })
)
