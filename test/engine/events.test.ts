import { expect } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Stream from "effect/Stream"
import * as TestClock from "effect/TestClock"
import { eventsAfter } from "../../src/services/chaotic/events.js"
import { Tracker } from "../../src/services/chaotic/Tracker.js"
import { overEveryBacking } from "../support/backings.js"
import { joinAsTimePasses, untilSleeping } from "../support/clock.js"

const park = Effect.fnUntraced(function* (tracker, target) {
  const { scope, cursor } = yield* tracker.call("events.open", target)
  const waiter = yield* Effect.fork(tracker.call("events.next", { scope, cursor, wait_ms: 25_000 }))
  yield* untilSleeping(25_000)
  return waiter
})

overEveryBacking("events", (test) => {
  test("the commit wakes a waiter, and neither a read nor another issue's event does", function* ({ owner, issue }) {
    yield* Effect.all([issue("watched"), issue("other")])
    const waiter = yield* park(owner, { kind: "issue", name: "APP-1" })
    yield* owner.call("issues.show", { issue: "APP-1" })
    yield* owner.call("comments.create", { issue: "APP-2", content: "elsewhere" })
    yield* owner.call("issues.move", { issue: "APP-1", status: "in_review" })
    expect((yield* Fiber.join(waiter)).events).toMatchObject([
      {
        activity_type: "status_changed",
        issue_identifier: "APP-1",
        user_name: "Ada",
        old_value: "backlog",
        new_value: "in_review"
      }
    ])
  })

  test("a lease's expiry wakes a waiter with nothing else running", function* ({ owner, issue, agent }) {
    yield* issue("work")
    yield* (yield* agent("bot")).call("issues.claim", { issue: "APP-1", lease_seconds: 1 })
    const waiter = yield* park(owner, { kind: "team" })
    yield* untilSleeping(1000)
    yield* TestClock.adjust("1 second")
    expect((yield* joinAsTimePasses(waiter)).events).toMatchObject([
      { activity_type: "lease_expired", user_name: "bot" }
    ])
  })

  test("a burst from several writers arrives whole, once and in order", function* ({ owner, issue, agent }) {
    yield* issue("busy")
    const position = yield* owner.call("events.open", { kind: "project" })
    const reader = yield* eventsAfter(position).pipe(
      Stream.take(240),
      Stream.runCollect,
      Effect.provideService(Tracker, owner),
      Effect.fork
    )
    const turns = Array.from({ length: 60 }, (_, n) => String(n))
    const write = (name) =>
      Effect.flatMap(agent(name), (bot) =>
        Effect.forEach(turns, (content) => bot.call("comments.create", { issue: "APP-1", content }))
      )
    yield* Effect.forEach(["a", "b", "c", "d"], write, { concurrency: "unbounded" })
    const seen = [...(yield* Fiber.join(reader))]
    for (const name of "abcd")
      expect(seen.filter((event) => event.user_name === name).map((event) => event.new_value)).toEqual(turns)
  })

  test("the log outlives the issue", function* ({ owner, issue }) {
    yield* issue("short-lived")
    yield* owner.call("issues.delete", { issue: "APP-1" })
    const { items } = yield* owner.call("events.list", {})
    expect(items.map((event) => `${event.activity_type} ${event.issue_title}`)).toEqual([
      "deleted short-lived",
      "created short-lived"
    ])
  })
})
