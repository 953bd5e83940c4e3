import { expect } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { codeOf, identifiers, overEveryBacking } from "../support/backings.js"

const linksOf = (tracker, issue: string) =>
  Effect.map(tracker.call("relations.list", { issue }), ({ items }) =>
    items.map((link) => `${link.direction} ${link.relation_type} ${link.related_issue_identifier}`)
  )

overEveryBacking("relations and comments", (test) => {
  test("a cycle is refused with the loop spelled out", function* ({ owner, issue }) {
    yield* issue("a")
    yield* issue("b", { blocked_by: ["APP-1"] })
    yield* issue("c", { blocked_by: ["APP-2"] })
    const error = yield* Effect.flip(owner.call("relations.create", { issue: "APP-3", related: "APP-1" }))
    expect(error).toMatchObject({
      code: "cycle",
      message: "That would make a cycle: APP-3 blocks APP-1 blocks APP-2 blocks APP-3."
    })
    expect(yield* codeOf(owner.call("relations.create", { issue: "APP-1", related: "app-1" }))).toBe("self_relation")
    yield* owner.call("relations.create", { issue: "APP-1", related: "APP-3" })
    expect(yield* linksOf(owner, "APP-2")).toEqual(["outgoing blocks APP-3", "incoming blocked_by APP-1"])
  })

  test("two halves of a cycle, added at once, do not both land", function* ({ owner, issue }) {
    yield* Effect.all([issue("a"), issue("b")])
    const link = (issue, related) => Effect.isSuccess(owner.call("relations.create", { issue, related }))
    expect((yield* Effect.all([link("APP-1", "APP-2"), link("APP-2", "APP-1")], { concurrency: 2 })).sort()).toEqual([
      false,
      true
    ])
  })

  test("a mention outside code relates, and a later block takes its place", function* ({ owner, issue }) {
    for (const title of ["a", "b", "c"]) yield* issue(title)
    yield* issue("d", { description: "See app-1, not `APP-2`, NOPE-1 or APP-4.\n```\nAPP-3" })
    yield* owner.call("comments.create", { issue: "APP-1", content: "APP-4 and APP-3" })
    expect(yield* linksOf(owner, "APP-1")).toEqual(["outgoing relates_to APP-3", "incoming relates_to APP-4"])
    const block = owner.call("relations.create", { issue: "APP-4", related: "APP-1" })
    expect((yield* block).id).toBe((yield* block).id)
    yield* owner.call("relations.create", { issue: "APP-4", related: "APP-1", relation_type: "relates_to" })
    expect(yield* linksOf(owner, "APP-4")).toEqual(["outgoing blocks APP-1"])
    expect(identifiers(yield* owner.call("issues.ready", {}))).not.toContain("APP-1")
    yield* owner.call("relations.delete", { issue: "APP-1", relation: "app-4" })
    expect(identifiers(yield* owner.call("issues.ready", {}))).toContain("APP-1")
  })

  test("every comment is shown, oldest first, and only its author changes one", function* ({ owner, issue, agent }) {
    yield* issue("talk")
    const bot = yield* agent("bot")
    const texts = Array.from({ length: 105 }, (_, n) => `comment ${n}`)
    const [first] = yield* Effect.forEach(texts, (content) => bot.call("comments.create", { issue: "APP-1", content }))
    expect((yield* owner.call("issues.show", { issue: "APP-1" })).comments.map(({ content }) => content)).toEqual(texts)
    const target = { issue: "APP-1", comment: first.id }
    expect(yield* codeOf(owner.call("comments.delete", target))).toBe("forbidden")
    expect((yield* bot.call("comments.update", { ...target, content: "edited" })).content).toBe("edited")
    yield* bot.call("comments.delete", target)
    expect(yield* codeOf(bot.call("comments.delete", target))).toBe("not_found")
  })

  test("labels are added, removed and detached, each as an event", function* ({ owner, issue }) {
    const bug = yield* owner.call("labels.create", { name: "bug" })
    expect(yield* owner.call("labels.create", { name: "bug", color: "red" })).toEqual(bug)
    yield* owner.call("labels.create", { name: "ui" })
    expect(yield* codeOf(owner.call("labels.update", { label: "ui", name: "bug" }))).toBe("already_exists")
    yield* issue("t", { labels: ["bug"] })
    const updated = yield* owner.call("issues.update", {
      issue: "APP-1",
      add_labels: ["UI", "ui"],
      remove_labels: ["bug"]
    })
    expect(updated.labels.map(({ name }) => name)).toEqual(["ui"])
    expect((yield* owner.call("events.list", { limit: 2 })).items.map((event) => event.activity_type)).toEqual([
      "unlabeled",
      "labeled"
    ])
    yield* owner.call("labels.delete", { label: "ui" })
    expect((yield* owner.call("issues.get", { issue: "APP-1" })).labels).toEqual([])
  })
})
