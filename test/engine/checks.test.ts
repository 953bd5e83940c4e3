import { expect } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { codeOf, overEveryBacking } from "../support/backings.js"
import { addRitual, answer, close, pendingOf, runOf, statusOf } from "../support/gates.js"

const report = (who, exitCode: number, more = {}) =>
  who.call("attestations.recordRun", runOf("tests", "APP-1", exitCode, more))

overEveryBacking("checked rituals", (test) => {
  test("no operation takes an issue with a failing check to done, for an agent or a person", function* (world) {
    yield* addRitual(world, "tests", { run: "make test" })
    yield* world.issue("Work")
    for (const who of [yield* world.agent("bot"), yield* world.as(world.ownerKey, { interactive: true })]) {
      yield* report(who, 1)
      const attempts = [
        close(who, "APP-1"),
        close(who, "APP-1", { attest: { tests: "They pass." } }),
        who.call("issues.update", { issue: "APP-1", status: "done", attest_all: "They pass." }),
        who.call("issues.create", { title: "Done already", status: "done" }),
        ...["attest", "complete", "approve"].map((action) => answer(who, action, "tests", "APP-1")),
        report(who, 0, { run: "true" }),
        report(who, 0, { container: "rigged" })
      ]
      for (const attempt of attempts) yield* Effect.flip(attempt)
      yield* who.call("issues.updateSeveral", { issues: ["APP-1"], status: "done" })
      yield* world.owner.call("attestations.forceClearIssue", { issue: "APP-1" })
    }
    expect((yield* world.owner.call("issues.list", { status: ["done"] })).items).toEqual([])
  })

  test("the last run decides, and reopening or a new command voids the runs", function* (world) {
    const { owner } = world
    yield* addRitual(world, "tests", { run: "make test" })
    yield* world.issue("Work")
    const reopen = Effect.zipRight(close(owner, "APP-1"), owner.call("issues.move", { issue: "APP-1", status: "todo" }))
    for (const undo of [report(owner, 2), reopen, owner.call("rituals.update", { ritual: "tests", run: "make all" })]) {
      yield* report(owner, 0)
      expect(yield* pendingOf(world, "APP-1")).toEqual([])
      yield* undo
      expect(yield* pendingOf(world, "APP-1")).toEqual(["tests"])
    }
  })

  test("a failure withdraws the pass of a canceled issue too, which could go straight to done", function* (world) {
    const bot = yield* world.agent("bot")
    yield* addRitual(world, "tests", { run: "make test" })
    yield* world.issue("Work")
    yield* report(bot, 0)
    yield* bot.call("issues.move", { issue: "APP-1", status: "canceled" })
    yield* report(bot, 1)
    expect(yield* codeOf(close(bot, "APP-1"))).toBe("ticket_rituals_pending")
  })

  test("others' passes count once each, on the same clean commit, and not across a reopening", function* (world) {
    const [one, two, three] = yield* Effect.forEach(["one", "two", "three"], world.agent)
    yield* addRitual(world, "tests", { run: "make test", runs: 2 })
    yield* world.issue("Work")
    for (const who of [one, one, two]) yield* report(who, 0)
    for (const more of [{ dirty: true }, { git_commit: "b".repeat(40) }, { git_commit: null }]) {
      expect((yield* report(three, 0, more)).outcome.pending).toEqual(["tests"])
    }
    yield* report(two, 1)
    expect((yield* report(three, 0)).outcome.pending).toEqual(["tests"])
    yield* report(two, 0)
    yield* close(one, "APP-1")
    yield* one.call("issues.move", { issue: "APP-1", status: "todo" })
    expect((yield* report(one, 0)).outcome.pending).toEqual(["tests"])
  })

  test("a waiting close stands on the last run, which its approver is shown", function* (world) {
    const { owner } = world
    const bot = yield* world.agent("bot")
    yield* addRitual(world, "tests", { run: "make test" })
    yield* addRitual(world, "ship", { approval_mode: "gate" })
    yield* world.issue("Work")
    yield* report(bot, 0)
    yield* Effect.flip(close(bot, "APP-1"))
    const later = { git_commit: "b".repeat(40), dirty: true }
    yield* report(bot, 0, later)
    expect((yield* owner.call("attestations.waiting", {})).items).toMatchObject([
      { passed_checks: [{ ritual_name: "tests", ...later }] }
    ])
    yield* report(bot, 1)
    expect((yield* answer(owner, "complete", "ship", "APP-1")).outcome.pending).toEqual(["tests"])
    expect((yield* report(bot, 0)).outcome.status).toBe("done")
  })

  test("people are called only once the check passes, and a review of it still needs approval", function* (world) {
    const { owner } = world
    const bot = yield* world.agent("bot")
    expect(yield* codeOf(addRitual(world, "tests", { run: "make test", approval_mode: "gate" }))).toBe("bad_ritual")
    yield* addRitual(world, "tests", { run: "make test", approval_mode: "review" })
    yield* addRitual(world, "ship", { approval_mode: "gate" })
    yield* world.issue("Work")
    yield* Effect.flip(close(bot, "APP-1"))
    yield* report(bot, 1)
    expect((yield* owner.call("inbox.list", {})).items).toEqual([])
    expect((yield* report(bot, 0, { log: `key ${world.ownerKey}` })).log).toBeNull()
    expect((yield* owner.call("inbox.list", {})).items).toHaveLength(2)
    yield* answer(owner, "complete", "ship", "APP-1")
    yield* answer(owner, "approve", "tests", "APP-1")
    expect(yield* statusOf(world, "APP-1")).toBe("done")
  })
})
