import { expect } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { codeOf, overEveryBacking } from "../support/backings.js"

overEveryBacking("an edit with expected values", (test) => {
  test("changes nothing when one of them is stale, and tells the present value", function* ({ owner, issue }) {
    yield* issue("First")
    yield* owner.call("issues.update", { issue: "APP-1", title: "Theirs" })
    const edit = { issue: "APP-1", title: "Mine", priority: "high", expected: { title: "First", description: null } }
    const refusal = yield* Effect.flip(owner.call("issues.update", edit))
    expect([refusal.code, refusal.details]).toEqual(["edit_conflict", { current: { title: "Theirs" } }])
    expect(yield* owner.call("issues.get", { issue: "APP-1" })).toMatchObject({
      title: "Theirs",
      priority: "no_priority"
    })
  })

  test("is not held up by changes to other fields", function* ({ owner, issue, agent }) {
    yield* issue("First")
    yield* (yield* agent("bot")).call("issues.claim", { issue: "APP-1" })
    const edited = yield* owner.call("issues.update", { issue: "APP-1", title: "Mine", expected: { title: "First" } })
    expect(edited).toMatchObject({ title: "Mine", status: "in_progress" })
    expect(yield* codeOf(owner.call("issues.update", { issue: "APP-1", expected: { titel: "Mine" } }))).toBe("invalid")
  })

  test("guards everything that the web app edits", function* ({ owner, issue }) {
    yield* issue("First")
    const comment = yield* owner.call("comments.create", { issue: "APP-1", content: "Now" })
    yield* owner.call("documents.create", { title: "Now" })
    const note = yield* owner.call("documents.comment", { document: "D-1", content: "Now" })
    yield* owner.call("rituals.create", { name: "review", prompt: "Now" })
    for (const [operation, target, field, now] of [
      ["comments.update", { issue: "APP-1", comment: comment.id }, "content", "Now"],
      ["documents.update", { document: "D-1" }, "title", "Now"],
      ["documents.editComment", { document: "D-1", comment: note.id }, "content", "Now"],
      ["rituals.update", { ritual: "review" }, "prompt", "Now"],
      ["sprints.update", {}, "name", "Sprint 1"],
      ["projects.update", {}, "name", "App"]
    ]) {
      const edit = (seen) => owner.call(operation, { ...target, [field]: "Mine", expected: { [field]: seen } })
      expect(yield* codeOf(edit("Before")), operation).toBe("edit_conflict")
      expect((yield* edit(now))[field], operation).toBe("Mine")
    }
  })
})
