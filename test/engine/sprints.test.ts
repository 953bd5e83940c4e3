import { expect } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as TestClock from "effect/TestClock"
import { codeOf, identifiers, overEveryBacking } from "../support/backings.js"
import { addRitual, answer, close, statusOf } from "../support/gates.js"

const summary = (owner) =>
  Effect.map(owner.call("sprints.list", {}), ({ items }) => items.map((s) => `${s.name} ${s.status} ${s.budget}`))

overEveryBacking("sprints", (test) => {
  test("the first look makes now and next, once, and each answers to its names", function* ({ owner }) {
    expect(yield* summary(owner)).toEqual([])
    yield* owner.call("projects.update", { default_sprint_budget: 8 })
    yield* Effect.all(Array(4).fill(owner.call("sprints.get", {})), { concurrency: 4 })
    expect(yield* summary(owner)).toEqual(["Sprint 2 planned 8", "Sprint 1 active 8"])

    const { id } = yield* owner.call("sprints.update", { sprint: "next", name: "Launch week" })
    for (const sprint of [id, id.slice(0, 8), "app-s2", "2", "launch WEEK", "launch", "Next"]) {
      expect((yield* owner.call("sprints.get", { sprint })).identifier).toBe("APP-S2")
    }
    expect(yield* codeOf(owner.call("sprints.get", { sprint: "APP-S3" }))).toBe("not_found")
  })

  test("issues join, leave and are listed by sprint, within their project", function* ({ owner, issue }) {
    yield* issue("In", { sprint: "current" })
    yield* issue("Out")
    expect(identifiers(yield* owner.call("issues.list", { sprint: "APP-S1" }))).toEqual(["APP-1"])
    expect(identifiers(yield* owner.call("issues.list", { sprint: "no_sprint" }))).toEqual(["APP-2"])
    yield* owner.call("issues.update", { issue: "APP-1", sprint: "none" })
    expect((yield* owner.call("events.list", { issue: "APP-1" })).items[0]).toMatchObject({
      activity_type: "removed_from_sprint",
      sprint_name: "Sprint 1"
    })
    yield* owner.call("projects.create", { name: "Web", key: "WEB" })
    const { id } = yield* owner.call("sprints.get", { project: "WEB" })
    expect(yield* codeOf(owner.call("issues.update", { issue: "APP-1", sprint: id }))).toBe("bad_sprint")
  })

  test("each entry into done is charged once, and the close that crosses the line succeeds", function* (world) {
    const { owner, issue } = world
    yield* owner.call("sprints.update", { budget: 4 })
    yield* issue("Three", { estimate: 3 })
    yield* issue("Free", { estimate: 0, status: "done" })
    yield* issue("Unsized", { status: "done" })
    const closing = owner.call("issues.update", { issue: "APP-1", status: "done" })
    yield* Effect.all(Array(5).fill(closing), { concurrency: 5 })
    expect((yield* owner.call("sprints.transactions", {})).items.map(({ points }) => points)).toEqual([3, 1, 0])

    yield* owner.call("issues.move", { issue: "APP-1", status: "todo" })
    yield* close(owner, "APP-1")
    yield* issue("Blocked")
    for (const status of ["in_progress", "done", "canceled"] as const) {
      expect(yield* Effect.flip(owner.call("issues.move", { issue: "APP-4", status }))).toMatchObject({
        code: "sprint_in_arrears",
        details: { budget: 4, points_spent: 7, arrears_by: 3 }
      })
      expect(yield* codeOf(issue("New", { status }))).toBe("sprint_in_arrears")
    }
    yield* owner.call("issues.move", { issue: "APP-4", status: "in_review" })
    yield* owner.call("sprints.close", {})
    yield* close(owner, "APP-4")
    expect((yield* owner.call("sprints.get", {})).points_spent).toBe(1)
  })

  test("a project can refuse to close what has no estimate", function* ({ owner, issue }) {
    yield* owner.call("projects.update", { unestimated_handling: "block_until_estimated" })
    yield* owner.call("sprints.get", {})
    yield* issue("Unsized")
    expect(yield* codeOf(close(owner, "APP-1"))).toBe("estimate_required")
    yield* owner.call("issues.update", { issue: "APP-1", status: "done", estimate: 2 })
  })

  test("an agent can lower a budget but not raise or clear it, and nobody sets a status", function* (world) {
    const bot = yield* world.agent("bot")
    yield* bot.call("sprints.update", { budget: 5 })
    for (const budget of [6, null])
      expect(yield* codeOf(bot.call("sprints.update", { budget }))).toBe("person_required")
    expect(yield* codeOf(bot.call("sprints.update", { sprint: "next", budget: 6 }))).toBe("person_required")
    yield* bot.call("sprints.close", {})
    expect((yield* bot.call("sprints.get", {})).budget).toBe(5)
    yield* world.owner.call("sprints.update", { budget: null })
    expect(yield* codeOf(world.owner.call("sprints.update", { sprint: "next", status: "active" }))).toBe("bad_sprint")
  })

  test("closing carries open issues over and rotates once, however many ask", function* ({ owner, issue }) {
    yield* issue("Open", { sprint: "current" })
    yield* issue("Finished", { sprint: "current", status: "done" })
    yield* owner.call("sprints.update", { sprint: "next", budget: 9 })
    const closing = Effect.isSuccess(owner.call("sprints.close", { sprint: "APP-S1" }))
    expect((yield* Effect.all([closing, closing], { concurrency: 2 })).sort()).toEqual([false, true])
    expect(yield* summary(owner)).toEqual(["Sprint 3 planned 9", "Sprint 2 active 9", "Sprint 1 completed null"])
    expect(identifiers(yield* owner.call("issues.list", { sprint: "current" }))).toEqual(["APP-1"])
  })

  test("limbo stops work, and holds leases, until the last sprint ritual is done", function* (world) {
    const { owner } = world
    const bot = yield* world.agent("bot")
    yield* addRitual(world, "retro", { trigger: "every_sprint", approval_mode: "review" })
    yield* addRitual(world, "demo", { trigger: "every_sprint", approval_mode: "gate" })
    yield* world.issue("Work")
    yield* bot.call("issues.claim", { issue: "APP-1", lease_seconds: 60 })
    expect(yield* codeOf(answer(bot, "attest", "retro"))).toBe("not_in_limbo")
    expect(yield* bot.call("sprints.close", {})).toMatchObject({ status: "active", limbo: true })

    const refusal = yield* Effect.flip(close(bot, "APP-1"))
    expect(refusal.details.pending_rituals.map(({ name }) => name)).toEqual(["retro", "demo"])
    expect(refusal.details).not.toHaveProperty("issue_id")
    expect(refusal.hint).toMatch(/chaotic await sprint APP-S1 .* --since \d+/)
    yield* TestClock.adjust("1 hour")
    expect(yield* statusOf(world, "APP-1")).toBe("in_progress")

    yield* answer(bot, "attest", "retro")
    expect(yield* codeOf(bot.call("attestations.forceClearSprint", {}))).toBe("person_required")
    expect((yield* answer(owner, "complete", "demo")).outcome.pending).toEqual(["retro"])
    expect((yield* answer(owner, "approve", "retro")).outcome).toMatchObject({ status: "completed", pending: [] })
    yield* close(bot, "APP-1")
  })

  test("limbo also ends by force, or when its last ritual is deleted", function* (world) {
    const { owner } = world
    yield* addRitual(world, "retro", { trigger: "every_sprint" })
    yield* owner.call("sprints.close", {})
    expect((yield* owner.call("attestations.forceClearSprint", {})).next_sprint_name).toBe("Sprint 2")
    yield* owner.call("sprints.close", {})
    yield* owner.call("rituals.delete", { ritual: "retro" })
    expect(yield* owner.call("sprints.get", {})).toMatchObject({ name: "Sprint 3", limbo: false })
  })

  test("a round robin takes the next member each sprint", function* (world) {
    const { owner } = world
    yield* owner.call("ritualGroups.create", { name: "turns", selection_mode: "round_robin" })
    for (const name of ["a", "b"]) yield* addRitual(world, name, { trigger: "every_sprint", group: "turns" })
    for (const [turn, other] of ["ab", "ba", "ab"]) {
      yield* owner.call("sprints.close", {})
      expect(yield* codeOf(answer(owner, "attest", other))).toBe("not_pending")
      expect((yield* answer(owner, "attest", turn)).outcome.status).toBe("completed")
    }
  })

  test("a wait on a sprint sees its own events, and an issue's leaving it", function* ({ owner, issue }) {
    const { scope, cursor } = yield* owner.call("events.open", { kind: "sprint" })
    yield* issue("Elsewhere", { sprint: "next" })
    yield* issue("Here", { sprint: "current" })
    yield* owner.call("issues.update", { issue: "APP-2", sprint: "next" })
    yield* owner.call("comments.create", { issue: "APP-2", content: "No longer here" })
    yield* owner.call("sprints.close", {})
    const { events } = yield* owner.call("events.next", { scope, cursor, wait_ms: 0 })
    expect(events.map(({ activity_type }) => activity_type)).toEqual([
      "created",
      "moved_to_sprint",
      "sprint_closed",
      "sprint_completed"
    ])
  })
})
