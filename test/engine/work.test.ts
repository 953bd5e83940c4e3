import { describe, expect, it } from "@effect/vitest"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/TestClock"
import { waitForNext } from "../../src/services/chaotic/next.js"
import { Tracker } from "../../src/services/chaotic/Tracker.js"
import { backings, codeOf, makeWorld, overEveryBacking } from "../support/backings.js"
import { joinAsTimePasses } from "../support/clock.js"

overEveryBacking("taking work", (test) => {
  test("next claims the best ready issue that fits the filters, then gives null", function* ({ owner, issue, agent }) {
    yield* owner.call("labels.create", { name: "api" })
    yield* issue("low", { priority: "low", labels: ["api"] })
    yield* issue("blocked", { priority: "urgent", blocked_by: ["APP-1"] })
    yield* issue("epic", { priority: "urgent", issue_type: "epic" })
    yield* issue("high", { priority: "high" })
    yield* issue("bug", { issue_type: "bug" })
    const { call } = yield* agent("a")
    expect(yield* call("work.next", { issue_type: "bug" })).toMatchObject({ title: "bug" })
    expect(yield* call("work.next", { label: ["API"], lease_seconds: 60 })).toMatchObject({
      title: "low",
      status: "in_progress",
      assignee_name: "a",
      lease_expires_at: "1970-01-01T00:01:00.000000Z",
      resumed: false
    })
    expect(yield* call("work.next", {})).toMatchObject({ title: "high" })
    expect(yield* call("work.next", {})).toBeNull()
    expect(yield* call("work.next", { resume: true })).toMatchObject({ title: "high", resumed: true })
    expect(yield* (yield* agent("b")).call("work.next", { resume: true })).toBeNull()
  })

  test("agents that ask at once get different issues", function* ({ issue, agent }) {
    for (const title of "abc") yield* issue(title)
    const taken = yield* Effect.forEach(
      [..."12345"],
      (name) => Effect.flatMap(agent(name), ({ call }) => call("work.next", {})),
      { concurrency: "unbounded" }
    )
    expect(taken.map((claimed) => claimed?.title).sort()).toEqual(["a", "b", "c", undefined, undefined])
  })

  test("an issue that a rule bars is passed over, and named when it is all there is", function* (world) {
    yield* world.owner.call("projects.update", { require_estimate_on_claim: true })
    yield* world.issue("unsized", { priority: "urgent" })
    yield* world.issue("sized", { estimate: 1 })
    const { call } = yield* world.agent("a")
    expect(yield* call("work.next", {})).toMatchObject({ title: "sized" })
    expect(yield* codeOf(call("work.next", {}))).toBe("estimate_required")
    expect(yield* call("work.awaitNext", { wait_ms: 0 })).toEqual({ found: false })
  })

  test("next waits out arrears, until a person raises the budget", function* ({ owner, issue, agent }) {
    yield* owner.call("sprints.update", { budget: 1 })
    yield* issue("dear", { estimate: 2, status: "done" })
    yield* issue("barred")
    const told = yield* Deferred.make()
    const waiting = waitForNext({}, { onWait: (refusal) => Deferred.succeed(told, refusal?.code) })
    const next = yield* Effect.fork(Effect.provideService(waiting, Tracker, yield* agent("a")))
    expect(yield* told).toBe("sprint_in_arrears")
    yield* owner.call("sprints.update", { budget: 5 })
    expect(yield* Fiber.join(next)).toMatchObject({ title: "barred" })
  })

  test("only the holder or a person can release a claim", function* ({ owner, issue, agent }) {
    yield* issue("one")
    const [a, b] = [yield* agent("a"), yield* agent("b")]
    const one = { issue: "APP-1" }
    expect(yield* codeOf(a.call("work.release", one))).toBe("not_claimed")
    yield* a.call("work.next", {})
    expect(yield* codeOf(b.call("work.release", one))).toBe("not_claimed")
    const free = { status: "todo", assignee_id: null, lease_expires_at: null }
    expect(yield* a.call("work.release", { ...one, comment: "Stuck" })).toMatchObject(free)
    expect((yield* owner.call("comments.list", one)).items).toMatchObject([{ content: "Stuck" }])
    yield* b.call("work.next", {})
    expect(yield* owner.call("work.release", one)).toMatchObject(free)
  })

  test("a renewal extends a claim, and never takes one back", function* ({ issue, agent }) {
    yield* issue("one")
    const { call } = yield* agent("a")
    yield* call("work.next", { lease_seconds: 60 })
    yield* TestClock.adjust("50 seconds")
    expect(yield* call("work.renew", { issue: "APP-1" })).toMatchObject({
      held: true,
      issue: { lease_expires_at: "1970-01-01T00:01:50.000000Z" }
    })
    yield* TestClock.adjust("1 minute")
    expect(yield* call("work.renew", { issue: "APP-1" })).toMatchObject({ held: false, issue: { status: "todo" } })
  })
})

// The clock stands still unless a case moves it, so no poll can be what wakes the waiter.
describe.each(backings)("a parked next (%s)", (backing) => {
  const held = { issue: "APP-1" }
  const ways = {
    "a new issue": ["new", ({ issue }) => issue("new")],
    "a blocker's closing": ["blocked", ({ owner }) => owner.call("issues.move", { ...held, status: "done" })],
    "a blocker's deletion": ["blocked", ({ owner }) => owner.call("issues.delete", held)],
    "a link's removal": ["blocked", ({ owner }) => owner.call("relations.delete", { ...held, relation: "APP-2" })],
    "a release": ["held", ({ owner }) => owner.call("work.release", held)],
    "a lease's expiry": ["held", () => TestClock.adjust("1 second")]
  }

  for (const [way, [title, act]] of Object.entries(ways)) {
    it.scoped(`wakes for ${way}`, () =>
      Effect.gen(function* () {
        const world = yield* makeWorld(backing)
        yield* world.issue("held")
        yield* world.issue("blocked", { blocked_by: ["APP-1"] })
        yield* (yield* world.agent("holder")).call("work.next", { lease_seconds: 1 })
        const waiter = yield* world.agent("waiter")
        const parked = yield* Effect.makeLatch()
        const next = yield* Effect.fork(
          Effect.provideService(waitForNext({}, { onWait: () => parked.open }), Tracker, waiter)
        )
        yield* parked.await
        // Round trips of its own, by which time the waiter's long poll has taken its first look.
        yield* Effect.repeatN(waiter.call("issues.ready", {}), 5)
        yield* act(world)
        const join = way === "a lease's expiry" ? joinAsTimePasses : Fiber.join
        expect(yield* join(next)).toMatchObject({ title, assignee_name: "waiter" })
      })
    )
  }
})
