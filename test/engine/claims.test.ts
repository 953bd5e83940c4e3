import { expect } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as TestClock from "effect/TestClock"
import { codeOf, identifiers, overEveryBacking } from "../support/backings.js"

const claim = (tracker, lease_seconds?: number) => tracker.call("issues.claim", { issue: "APP-1", lease_seconds })

overEveryBacking("claims", (test) => {
  test("of 16 racing agents exactly one wins, and the rest are told who", function* ({ issue, agent }) {
    yield* issue("prize")
    const agents = yield* Effect.forEach(Array.from({ length: 16 }), (_, n) => agent(`bot-${n}`))
    const outcomes = yield* Effect.forEach(agents, (bot) => Effect.either(claim(bot)), { concurrency: "unbounded" })
    const winners = outcomes.filter(Either.isRight).map(({ right }) => right)
    expect(winners).toHaveLength(1)
    for (const { left } of outcomes.filter(Either.isLeft)) {
      expect(left).toMatchObject({
        _tag: "Conflict",
        code: "already_claimed",
        details: { assignee_id: winners[0].assignee_id }
      })
      expect(left.message).toContain(`claimed by ${winners[0].assignee_name} until`)
    }
  })

  test("a claim holds until its lease ends, and its end is logged once", function* ({ issue, agent, owner }) {
    yield* issue("work")
    const [red, blue] = [yield* agent("red"), yield* agent("blue")]
    const held = yield* claim(red, 1800)
    expect(held).toMatchObject({
      status: "in_progress",
      renewed: false,
      lease_expires_at: "1970-01-01T00:30:00.000000Z"
    })
    yield* TestClock.adjust("1799 seconds")
    expect(yield* codeOf(claim(blue))).toBe("already_claimed")
    expect(yield* codeOf(claim(owner))).toBe("already_claimed")
    yield* TestClock.adjust("1 second")
    expect(identifiers(yield* blue.call("issues.ready", {}))).toEqual(["APP-1"])
    expect(yield* owner.call("issues.get", { issue: "APP-1" })).toMatchObject({
      status: "todo",
      assignee_id: null,
      lease_expires_at: null
    })
    expect((yield* claim(blue)).lease_expires_at).toBe("1970-01-01T02:30:00.000000Z")
    const expiries = (yield* owner.call("events.list", {})).items.filter(
      (event) => event.activity_type === "lease_expired"
    )
    expect(expiries).toMatchObject([{ user_id: held.assignee_id, old_value: "IN_PROGRESS", new_value: "TODO" }])
  })

  test("a second claim is a renewal, and an edit extends a lease by its own length", function* ({
    issue,
    agent,
    owner
  }) {
    yield* issue("work")
    const red = yield* agent("red")
    yield* claim(red, 36_000)
    yield* TestClock.adjust("1 hour")
    expect((yield* red.call("issues.update", { issue: "APP-1", title: "edited" })).lease_expires_at).toMatch(
      "T11:00:00"
    )
    yield* TestClock.adjust("1 hour")
    expect((yield* owner.call("issues.update", { issue: "APP-1", priority: "low" })).lease_expires_at).toMatch(
      "T11:00:00"
    )
    expect(yield* claim(red, 60)).toMatchObject({ renewed: true, lease_expires_at: "1970-01-01T02:01:00.000000Z" })
    yield* TestClock.adjust("1 minute")
    expect((yield* claim(red)).renewed).toBe(false)
  })

  test("another agent cannot take a held issue by any other route, but a person can", function* ({
    issue,
    agent,
    owner
  }) {
    yield* issue("work")
    yield* issue("other")
    const blue = yield* agent("blue")
    yield* claim(yield* agent("red"))
    const attempts = [
      blue.call("issues.update", { issue: "APP-1", assignee: null }),
      blue.call("issues.update", { issue: "APP-1", assignee: "me" }),
      blue.call("issues.move", { issue: "APP-1", status: "done" }),
      blue.call("issues.markDuplicate", { issue: "APP-1", original: "APP-2" }),
      blue.call("comments.create", { issue: "APP-1", content: "mine now", assign_to: "blue" }),
      blue.call("issues.delete", { issue: "APP-1" })
    ]
    yield* blue.call("comments.create", { issue: "APP-1", content: "only a remark" })
    expect(yield* Effect.forEach(attempts, codeOf)).toEqual(attempts.map(() => "already_claimed"))
    expect(yield* owner.call("issues.show", { issue: "APP-1" })).toMatchObject({
      comments: [{ content: "only a remark" }],
      relations: []
    })
    expect((yield* owner.call("issues.update", { issue: "APP-1", assignee: "blue" })).lease_expires_at).toBeNull()
  })

  test("an issue created in progress for oneself has a lease, and closing ends it", function* ({ issue, owner }) {
    expect((yield* issue("mine", { status: "in_progress", assignee: "me" })).lease_expires_at).not.toBeNull()
    yield* owner.call("issues.move", { issue: "APP-1", status: "done" })
    yield* TestClock.adjust("1 day")
    expect(yield* owner.call("issues.get", { issue: "APP-1" })).toMatchObject({
      status: "done",
      lease_expires_at: null
    })
  })

  test("a project can require an estimate of all but a person at a terminal", function* (world) {
    yield* world.issue("work")
    yield* world.owner.call("projects.update", { require_estimate_on_claim: true })
    const pretender = yield* world.as(world.ownerKey, { agent: { name: "red" }, interactive: true })
    expect(yield* codeOf(claim(pretender))).toBe("estimate_required")
    expect(yield* codeOf(pretender.call("projects.update", { require_estimate_on_claim: false }))).toBe(
      "person_required"
    )
    expect((yield* claim(yield* world.as(world.ownerKey, { interactive: true }))).status).toBe("in_progress")
  })
})
