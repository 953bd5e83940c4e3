import { expect } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { codeOf, identifiers, overEveryBacking } from "../support/backings.js"

const codes = (obstacles) => obstacles.map(({ code }) => code)

overEveryBacking("seeing why", (test) => {
  test("why agrees with ready about every issue, and names only open blockers", function* ({ owner, issue, agent }) {
    yield* issue("open")
    yield* issue("closed", { status: "done" })
    yield* issue("blocked", { blocked_by: ["APP-1", "APP-2"] })
    yield* issue("freed", { blocked_by: ["APP-2"] })
    yield* issue("epic", { issue_type: "epic", assignee: "me" })
    yield* issue("held")
    yield* (yield* agent("a")).call("issues.claim", { issue: "APP-6" })
    const { call } = yield* agent("b")
    const whys = yield* Effect.forEach([1, 2, 3, 4, 5, 6], (n) => call("insight.why", { issue: `APP-${n}` }))
    expect(whys.map(({ not_ready }) => codes(not_ready).join())).toEqual([
      "",
      "status",
      "blocked",
      "",
      "assigned,epic",
      "status"
    ])
    expect(identifiers({ items: whys.filter(({ ready }) => ready) })).toEqual(
      identifiers(yield* owner.call("issues.ready", {}))
    )
    expect(whys[2].not_ready[0].message).toBe("It is blocked by APP-1 [backlog] open")
    expect([whys[5].cannot_start, whys[5].cannot_close].map(codes)).toEqual([["already_claimed"], ["already_claimed"]])
  })

  test("why names every gate at once, and records nothing", function* ({ owner, issue, agent }) {
    yield* owner.call("sprints.update", { budget: 1 })
    yield* issue("dear", { estimate: 3, status: "done" })
    yield* issue("next")
    yield* owner.call("projects.update", { require_estimate_on_claim: true })
    yield* owner.call("rituals.create", { name: "tests", prompt: "Pass", run: "true" })
    const { call } = yield* agent("a")
    const before = yield* owner.call("events.list", {})
    const { cannot_start, cannot_close } = yield* call("insight.why", { issue: "APP-2" })
    expect(codes(cannot_start)).toEqual(["estimate_required", "sprint_in_arrears"])
    expect(codes(cannot_close)).toEqual(["ritual_pending", "sprint_in_arrears"])
    expect(cannot_close[0].hint).toContain("chaotic ritual verify tests --ticket APP-2")
    expect(yield* owner.call("events.list", {})).toEqual(before)

    expect(yield* codeOf(call("issues.move", { issue: "APP-2", status: "done" }))).toBe("ticket_rituals_pending")
    const other = yield* (yield* agent("b")).call("insight.why", { issue: "APP-2" })
    expect(codes(other.cannot_close)).toContain("intent_in_flight")
  })

  test("why and prime see limbo", function* ({ owner, issue }) {
    yield* issue("one")
    yield* owner.call("rituals.create", { name: "retro", prompt: "Look back" })
    yield* owner.call("sprints.close", {})
    expect(codes((yield* owner.call("insight.why", { issue: "APP-1" })).cannot_start)).toEqual(["sprint_in_limbo"])
    expect(yield* owner.call("insight.prime", {})).toMatchObject({
      sprint: { limbo: true },
      rituals: [{ name: "retro", trigger: "every_sprint", needs: "note" }]
    })
  })

  test("a tree ends even where an epic and its child lead to each other", function* ({ owner, issue }) {
    yield* issue("epic", { issue_type: "epic" })
    yield* issue("child", { parent: "APP-1", blocked_by: ["APP-1"] })
    expect(yield* owner.call("insight.tree", { issue: "APP-1" })).toMatchObject({
      issues: [
        { identifier: "APP-1", children: ["APP-2"], blocked_by: [] },
        { identifier: "APP-2", children: [], blocked_by: ["APP-1"] }
      ],
      more: false
    })
  })
})
