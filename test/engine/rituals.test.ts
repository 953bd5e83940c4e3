import { expect } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as TestClock from "effect/TestClock"
import { codeOf, overEveryBacking } from "../support/backings.js"
import { addRitual, answer, close, pendingOf, statusOf } from "../support/gates.js"

const typesOn = ({ owner }, issue: string) =>
  Effect.map(owner.call("events.list", { issue }), ({ items }) => items.map((event) => event.activity_type).reverse())

overEveryBacking("rituals", (test) => {
  test("a refusal names every ritual and its next step, and the last answer fires the close", function* (world) {
    const { owner } = world
    const bot = yield* world.agent("bot")
    yield* addRitual(world, "tests")
    yield* addRitual(world, "design", { approval_mode: "review" })
    yield* addRitual(world, "ship", { approval_mode: "gate", note_required: false })
    yield* world.issue("Work")

    const { code, details, hint } = yield* Effect.flip(close(bot, "APP-1"))
    expect([code, details.issue_id]).toEqual(["ticket_rituals_pending", "APP-1"])
    expect(details.pending_rituals).toEqual(
      ["tests", "design", "ship"].map((name) => ({ name, prompt: `Do ${name}.` }))
    )
    expect(hint).toContain("chaotic ritual attest tests --ticket APP-1 --note")
    expect(hint).toContain("A person runs: chaotic ritual complete ship --ticket APP-1\n")
    expect(hint).toContain(`--since ${details.cursor}`)

    expect(yield* codeOf(bot.call("attestations.attest", { ritual: "tests", issue: "APP-1" }))).toBe("note_required")
    expect(yield* codeOf(answer(owner, "approve", "design", "APP-1"))).toBe("not_attested")
    const first = yield* answer(bot, "attest", "tests", "APP-1")
    expect((yield* answer(owner, "attest", "tests", "APP-1")).id).toBe(first.id)
    yield* answer(bot, "attest", "design", "APP-1")
    const [waiting] = (yield* owner.call("attestations.waiting", {})).items
    expect(waiting.pending_approvals.map((one) => [one.ritual_name, one.limbo_type])).toEqual([
      ["design", "close"],
      ["ship", "close"]
    ])
    expect((yield* owner.call("inbox.list", { unread: true })).items).toHaveLength(2)

    yield* answer(owner, "complete", "ship", "APP-1")
    expect((yield* answer(owner, "approve", "design", "APP-1")).outcome).toEqual({
      subject: "APP-1",
      status: "done",
      pending: []
    })
    expect((yield* typesOn(world, "APP-1")).slice(-3)).toEqual(["ritual_approved", "status_changed", "intent_cleared"])
    expect((yield* owner.call("inbox.list", { unread: true })).items).toEqual([])
    expect(yield* codeOf(answer(owner, "approve", "design", "APP-1"))).toBe("already_approved")
  })

  test("no agent lifts a gate, even with its owner's rights, and no mere member does", function* (world) {
    const session = { asOwner: true, soleProject: true, agent: { name: "local" }, agentHasOwnerRights: true }
    const local = { call: (name, input) => world.engine.call(session, name, input) }
    yield* world.owner.call("ritualGroups.create", { name: "pool" })
    yield* addRitual(world, "design", { approval_mode: "review" })
    yield* addRitual(world, "ship", { approval_mode: "gate", group: "pool" })
    yield* world.issue("Work")
    yield* answer(local, "attest", "design", "APP-1")
    for (const who of [local, yield* world.agent("bot"), yield* world.person("Bo")]) {
      const attempts = [
        answer(who, "attest", "ship", "APP-1"),
        answer(who, "complete", "ship", "APP-1"),
        answer(who, "approve", "design", "APP-1"),
        answer(who, "reject", "design", "APP-1"),
        close(who, "APP-1", { attest: { ship: "done" } }),
        who.call("attestations.forceClearIssue", { issue: "APP-1" }),
        who.call("rituals.update", { ritual: "ship", approval_mode: "auto" }),
        who.call("rituals.delete", { ritual: "ship" }),
        who.call("rituals.create", { name: "easy", prompt: "Nothing.", trigger: "ticket_close", group: "pool" }),
        who.call("ritualGroups.update", { group: "pool", selection_mode: "round_robin" }),
        who.call("ritualGroups.delete", { group: "pool" })
      ]
      for (const attempt of attempts) expect((yield* Effect.flip(attempt))._tag).toBe("Forbidden")
    }
    expect(yield* pendingOf(world, "APP-1")).toEqual(["design", "ship"])
  })

  test("a fired claim gets its assignee, lease and estimate", function* (world) {
    const bot = yield* world.agent("bot")
    yield* world.owner.call("projects.update", { require_estimate_on_claim: true })
    yield* addRitual(world, "go", { trigger: "ticket_claim", approval_mode: "gate" })
    yield* world.issue("Work")
    const claim = { issue: "APP-1", status: "in_progress", assignee: "me", estimate: 2, lease_seconds: 600 } as const
    expect(yield* codeOf(bot.call("issues.update", claim))).toBe("claim_rituals_pending")
    yield* TestClock.adjust("1 day")
    expect(yield* codeOf((yield* world.agent("rival")).call("issues.update", claim))).toBe("intent_in_flight")
    yield* answer(world.owner, "complete", "go", "APP-1")
    expect(yield* bot.call("issues.get", { issue: "APP-1" })).toMatchObject({
      status: "in_progress",
      assignee_name: "bot",
      estimate: 2,
      lease_expires_at: "1970-01-02T00:10:00.000000Z"
    })
  })

  test("an idle intent is taken over, and `next` passes over one that is live", function* (world) {
    const [bot, rival] = [yield* world.agent("bot"), yield* world.agent("rival")]
    yield* addRitual(world, "plan", { trigger: "ticket_claim" })
    yield* world.issue("First")
    yield* world.issue("Second")
    expect((yield* Effect.flip(bot.call("work.next", {}))).details.issue_id).toBe("APP-1")
    expect((yield* Effect.flip(rival.call("work.next", {}))).details.issue_id).toBe("APP-2")
    yield* TestClock.adjust("14 minutes")
    expect((yield* Effect.flip(rival.call("issues.claim", { issue: "APP-1" }))).details.intent_type).toBe("CLAIM")
    yield* TestClock.adjust("1 minute")
    expect(yield* codeOf(rival.call("issues.claim", { issue: "APP-1" }))).toBe("claim_rituals_pending")
    yield* answer(bot, "attest", "plan", "APP-1")
    expect((yield* bot.call("issues.get", { issue: "APP-1" })).assignee_name).toBe("rival")
  })

  test("a lease lasts while a person is waited on, and starts afresh when they say no", function* (world) {
    const bot = yield* world.agent("bot")
    yield* addRitual(world, "design", { approval_mode: "review" })
    yield* world.issue("Work")
    yield* bot.call("issues.claim", { issue: "APP-1", lease_seconds: 60 })
    expect(yield* codeOf(close(bot, "APP-1", { attest: { design: "Drawn." } }))).toBe("ticket_rituals_pending")
    yield* TestClock.adjust("3 days")
    yield* world.owner.call("attestations.reject", { ritual: "design", issue: "APP-1", note: "Too wide." })
    yield* TestClock.adjust("59 seconds")
    const shown = yield* bot.call("issues.show", { issue: "APP-1" })
    expect([shown.status, shown.comments[0].content]).toEqual(["in_progress", "Rejected design: Too wide."])
    expect(yield* codeOf(answer(world.owner, "approve", "design", "APP-1"))).toBe("not_attested")
    yield* TestClock.adjust("1 second")
    expect(yield* statusOf(world, "APP-1")).toBe("todo")
  })

  test("an intent that cannot fire says why, and one for a canceled issue never fires", function* (world) {
    const { owner } = world
    const bot = yield* world.agent("bot")
    yield* addRitual(world, "ship", { approval_mode: "gate", conditions: { estimate__isnull: true } })
    yield* owner.call("sprints.update", { budget: 1 })
    for (const title of ["Canceled", "Late"]) yield* Effect.flip(close(bot, (yield* world.issue(title)).id))
    yield* bot.call("issues.move", { issue: "APP-1", status: "canceled" })
    expect((yield* answer(owner, "complete", "ship", "APP-1")).outcome.status).toBe("canceled")

    yield* world.issue("Costly", { estimate: 5, status: "done" })
    const { outcome } = yield* answer(owner, "complete", "ship", "APP-2")
    expect(outcome).toMatchObject({ status: "backlog", refusal: expect.stringContaining("arrears") })
    expect((yield* typesOn(world, "APP-2")).at(-1)).toBe("intent_canceled")
  })

  test("deleting or force-clearing cancels a waiting close and never fires it", function* (world) {
    const { owner } = world
    const bot = yield* world.agent("bot")
    yield* addRitual(world, "ship", { approval_mode: "gate" })
    yield* world.issue("Work")
    yield* Effect.flip(close(bot, "APP-1"))
    expect((yield* owner.call("attestations.forceClearIssue", { issue: "APP-1" })).cleared_count).toBe(1)
    expect(yield* codeOf(close(bot, "APP-1"))).toBe("ticket_rituals_pending")
    yield* owner.call("rituals.delete", { ritual: "ship" })
    expect((yield* owner.call("events.list", { issue: "APP-1" })).items[0].new_value).toBe("ritual 'ship' deleted")
    expect(yield* statusOf(world, "APP-1")).toBe("backlog")
    yield* owner.call("rituals.update", { ritual: "ship", is_active: true })
    expect(yield* pendingOf(world, "APP-1")).toEqual(["ship"])
  })

  test("reopening voids what was attested, by any way out of done", function* (world) {
    const bot = yield* world.agent("bot")
    yield* addRitual(world, "tests")
    yield* addRitual(world, "plan", { trigger: "ticket_claim" })
    yield* world.issue("Work")
    for (const status of ["todo", "canceled"] as const) {
      yield* bot.call("issues.update", { issue: "APP-1", status: "done", attest_all: "All done." })
      expect((yield* Effect.flip(bot.call("issues.claim", { issue: "APP-1" }))).hint).toContain("issue move APP-1 todo")
      yield* bot.call("issues.move", { issue: "APP-1", status })
      expect(yield* pendingOf(world, "APP-1")).toEqual(["tests", "plan"])
    }
    expect((yield* bot.call("attestations.history", {})).items.filter(({ voided_at }) => voided_at)).toHaveLength(4)
  })

  test("a stricter mode is not met by what was attested before it", function* (world) {
    const { owner } = world
    const bot = yield* world.agent("bot")
    yield* addRitual(world, "design")
    yield* world.issue("Work")
    yield* answer(bot, "attest", "design", "APP-1")
    yield* owner.call("rituals.update", { ritual: "design", approval_mode: "review" })
    expect(yield* codeOf(close(bot, "APP-1", { attest: { design: "Again." } }))).toBe("ticket_rituals_pending")
    yield* owner.call("rituals.update", { ritual: "design", approval_mode: "gate" })
    expect((yield* answer(owner, "complete", "design", "APP-1")).outcome.status).toBe("done")
  })

  test("conditions see an edit's own values, and cannot be dodged once refused", function* (world) {
    const bot = yield* world.agent("bot")
    yield* addRitual(world, "big", { conditions: { estimate__gte: 5 } })
    yield* addRitual(world, "hot", { conditions: { priority__gte: "high" } })
    yield* world.issue("Small", { estimate: 1, priority: "medium", status: "done" })
    expect((yield* Effect.flip(world.issue("Hot", { priority: "urgent", status: "done" }))).details).toMatchObject({
      issue_id: "NEW",
      pending_rituals: [{ name: "hot" }]
    })
    const { id } = yield* world.issue("Grows")
    expect(yield* codeOf(answer(bot, "attest", "big", id))).toBe("not_pending")
    for (const estimate of [8, 1]) {
      expect(yield* codeOf(bot.call("issues.update", { issue: id, status: "done", estimate }))).toBe(
        "ticket_rituals_pending"
      )
    }
    expect((yield* answer(bot, "attest", "big", id)).outcome.status).toBe("done")
    for (const conditions of [{ estimate__gte: "3" }, { size__eq: 1 }, { priority__in: ["hihg"] }]) {
      expect(yield* codeOf(addRitual(world, "bad", { conditions }))).toBe("invalid")
    }
  })

  test("a person at a terminal is exempt, on create too, unless the project says otherwise", function* (world) {
    const person = yield* world.as(world.ownerKey, { interactive: true })
    const bot = yield* world.as(world.ownerKey, { interactive: true, agent: { name: "bot" } })
    yield* addRitual(world, "tests")
    const create = (who) => who.call("issues.create", { title: "Done", status: "done" })
    yield* create(person)
    yield* close(person, (yield* world.issue("Work")).id)
    expect(yield* codeOf(create(bot))).toBe("ticket_rituals_pending")
    yield* world.owner.call("projects.update", { human_rituals_required: true })
    expect(yield* codeOf(create(person))).toBe("ticket_rituals_pending")
  })

  test("a member of a group needs a chance of being picked, and names are unique", function* (world) {
    const { owner } = world
    yield* owner.call("ritualGroups.create", { name: "some", selection_mode: "percentage" })
    expect(yield* codeOf(addRitual(world, "audit", { group: "some" }))).toBe("bad_ritual")
    yield* addRitual(world, "audit", { group: "some", percentage: 1e-9 })
    expect(yield* codeOf(addRitual(world, "audit"))).toBe("already_exists")
    expect(yield* codeOf(owner.call("ritualGroups.create", { name: "some" }))).toBe("already_exists")
    expect(yield* codeOf(world.issue("Lucky", { status: "done" }))).toBe("ticket_rituals_pending")
    const { id } = yield* world.issue("Work")
    expect(yield* pendingOf(world, id)).toEqual([])
    yield* owner.call("ritualGroups.delete", { group: "some" })
    expect(yield* pendingOf(world, id)).toEqual(["audit"])
  })

  test("a wait on a ritual sees only that ritual, on the issue if one is named, and its deletion", function* (world) {
    const { owner } = world
    for (const name of ["one", "two"]) yield* Effect.zipRight(addRitual(world, name), world.issue(name))
    const waits = yield* Effect.forEach(
      [{ kind: "ritual", name: "one" }, { kind: "ritual", name: "one", issue: "APP-1" }, { kind: "rituals" }] as const,
      (target) => owner.call("events.open", target)
    )
    yield* Effect.flip(close(owner, "APP-1"))
    yield* answer(owner, "attest", "two", "APP-1")
    yield* answer(owner, "attest", "one", "APP-2")
    yield* owner.call("comments.create", { issue: "APP-1", content: "Noise" })
    yield* owner.call("rituals.delete", { ritual: "one" })
    const seen = yield* Effect.forEach(waits, ({ scope, cursor }) =>
      Effect.map(owner.call("events.next", { scope, cursor, wait_ms: 0 }), ({ events }) =>
        events.map(({ activity_type }) => activity_type).join(" ")
      )
    )
    expect(seen).toEqual([
      "ritual_attested ritual_deleted",
      "intent_opened ritual_deleted intent_canceled",
      "intent_opened ritual_attested ritual_attested ritual_deleted intent_canceled"
    ])
  })
})
