import * as HttpClient from "@effect/platform/HttpClient"
import { RequestError } from "@effect/platform/HttpClientError"
import * as HttpClientResponse from "@effect/platform/HttpClientResponse"
import { expect, it } from "@effect/vitest"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as TestClock from "effect/TestClock"
import { isPrivateAddress } from "../../../src/services/shwarm/privateAddresses.js"
import { watched } from "../../../src/services/shwarm/progress.js"
import { followMentions, Shwarm } from "../../../src/shwarm.js"

/** A client whose requests get these answers in turn: "down", "silent", or [status, body, headers]. */
const scripted = (answers) => {
  const [sent, warnings] = [[], []]
  const http = HttpClient.make((request, url) =>
    Effect.flatMap(Clock.currentTimeMillis, (now) => {
      sent.push({ at: now / 1000, headers: request.headers, query: Object.fromEntries(url.searchParams) })
      const answer = answers.shift()
      if (answer === "silent") return Effect.never
      if (answer === "down") return new RequestError({ request, reason: "Transport", cause: new Error("refused") })
      const [status, body, headers] = answer
      return Effect.succeed(HttpClientResponse.fromWeb(request, Response.json(body, { status, headers })))
    })
  )
  const options = {
    server: "http://localhost:1",
    key: { keyid: "k1", seed: new Uint8Array(32).fill(9) },
    onWarning: (message) => Effect.sync(() => warnings.push(message))
  }
  // The clock jumps to each sleep, but stands still while a request is being answered.
  const tick = Effect.gen(function* () {
    yield* Effect.promise(() => new Promise(setImmediate))
    const [now, sleeps] = [yield* Clock.currentTimeMillis, [...(yield* TestClock.sleeps())]]
    if (sleeps.some((end) => end > now) && sent.length > 0) yield* TestClock.adjust("1 second")
  })
  const run = (effect) =>
    Effect.raceFirst(
      Effect.provide(effect, Layer.provide(Shwarm.layer(options), Layer.succeed(HttpClient.HttpClient, http))),
      Effect.forever(tick)
    )
  return { sent, warnings, run }
}

const post = Effect.flatMap(Shwarm, (shwarm) => shwarm.post("goal", { as: "@myra/bot", text: "hi" }))
const slowDown = (seconds) => [429, { error: "rate_limited", message: "slow down", retry_after: seconds }]

it.effect("retries a network error after 1, 2 and 4 s, with one idempotency key and new signatures", () =>
  Effect.gen(function* () {
    const { run, sent } = scripted(["down", "down", "down", "down"])
    expect(yield* Effect.flip(run(post))).toMatchObject({
      _tag: "NetworkError",
      message: expect.stringContaining("refused")
    })
    expect(sent.map(({ at }) => at)).toEqual([0, 1, 3, 7])
    const distinct = (name) => new Set(sent.map(({ headers }) => headers[name])).size
    expect([distinct("idempotency-key"), distinct("signature")]).toEqual([1, 4])
  })
)

it.effect("waits out a short 429 and a silent server, but not a long 429", () =>
  Effect.gen(function* () {
    const { run, sent } = scripted(["silent", slowDown(60), slowDown(61)])
    expect(yield* Effect.flip(run(post))).toMatchObject({
      _tag: "ApiError",
      status: 429,
      code: "rate_limited",
      retryAfter: 61
    })
    expect(sent.map(({ at }) => at)).toEqual([0, 61, 121])
  })
)

it.effect("warns once of a clock that is over 30 s out", () =>
  Effect.gen(function* () {
    const dated = (seconds) => [201, {}, { date: new Date(seconds * 1000).toUTCString() }]
    const { run, warnings } = scripted([dated(25), dated(600), dated(900)])
    yield* run(Effect.repeatN(post, 2))
    expect(warnings).toEqual([expect.stringMatching(/is (10m|9m5\ds) behind/)])
  })
)

it.effect("follows mentions without losing one, through failures and limits", () =>
  Effect.gen(function* () {
    const page = (ids, next = null, headers = {}) => [
      200,
      { next, mentions: ids.map((id) => ({ id, url: "", author: "", addressed: "", at: "", text: "" })) },
      headers
    ]
    const spent = { ratelimit: '"requests";r=0;t=45' }
    const { run, sent } = scripted([
      page([]),
      page(["p_2"], "p_2"),
      [503, {}],
      page(["p_1"], null, spent),
      slowDown(100),
      page(["p_3"])
    ])
    const seen = []
    yield* run(followMentions({ to: "@myra/bot", limit: 1 }, 10, ({ id }) => Effect.sync(() => seen.push(id) < 3)))
    expect(seen).toEqual(["p_1", "p_2", "p_3"])
    expect(sent.map(({ at, query }) => [at, query.since, query.before].join())).toEqual([
      "0,,",
      "10,,",
      "10,,p_2",
      "20,,p_2",
      "65,p_2,",
      "165,p_2,"
    ])
  })
)

it.effect("reports a long fetch's progress, and gives up when it stalls", () =>
  Effect.gen(function* () {
    const [lines, readings] = [[], [1, 2]]
    const progress = () => ({ moved: readings.shift() ?? 2, text: `${2 - readings.length} MB` })
    const report = (line) => Effect.sync(() => lines.push(line))
    const fetching = yield* Effect.fork(watched(Effect.never, { address: "x", stallSeconds: 60, progress, report }))
    yield* TestClock.adjust("66 seconds")
    expect((yield* Effect.flip(Fiber.join(fetching))).message).toBe("Cannot fetch x: nothing arrived for 1m.")
    expect(lines).toEqual(["Fetching x: 1 MB", "Fetching x: 2 MB"])
  })
)

it("tells private addresses from public ones, without connecting", () => {
  const inside = [
    "127.0.0.1",
    "0.0.0.0",
    "10.1.2.3",
    "172.31.0.1",
    "192.168.1.1",
    "169.254.1.1",
    "100.64.0.1",
    "::1",
    "::",
    "fd00::1",
    "fe80::1",
    "::ffff:7f00:1"
  ]
  expect(inside.filter((address) => !isPrivateAddress(address))).toEqual([])
  expect(["172.32.0.1", "93.184.216.34", "2606:2800::1", "example.org"].filter(isPrivateAddress)).toEqual([])
})
