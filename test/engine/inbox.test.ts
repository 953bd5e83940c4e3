import { expect } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as TestClock from "effect/TestClock"
import { codeOf, overEveryBacking } from "../support/backings.js"

const titles = (tracker, input = {}) =>
  Effect.map(tracker.call("inbox.list", input), ({ items }) => items.map(({ title }) => title))

overEveryBacking("the inbox", (test) => {
  test("a mention reaches a member once, whatever punctuation follows", function* ({ owner, person, issue }) {
    const zoe = yield* person("Zoë Quinn")
    yield* issue("Work")
    const mentions = ["@zoë.", "ask @ZOË, then @zoë", "(@Zoë)", `@zoë ${"😀".repeat(300)}`]
    const others = ["`@zoë`", "```\n@zoë\n```", "me@zoë.example", "@zoëy", "@ada"]
    for (const content of [...others, ...mentions]) yield* owner.call("comments.create", { issue: "APP-1", content })
    const { items } = yield* zoe.call("inbox.list", {})
    expect(items.map(({ body }) => body).reverse()).toEqual(mentions.map((text) => [...text].slice(0, 280).join("")))
    expect(items[0]).toMatchObject({ kind: "mention", title: "Ada mentioned you in APP-1", source_user_name: "Ada" })
    expect(yield* titles(owner)).toEqual([])
  })

  test("an assignment reaches anyone but the one who made it", function* ({ owner, agent, issue }) {
    const bot = yield* agent("bot")
    yield* issue("Work")
    yield* bot.call("issues.update", { issue: "APP-1", assignee: "me" })
    yield* bot.call("issues.update", { issue: "APP-1", assignee: "Ada" })
    yield* owner.call("issues.update", { issue: "APP-1", assignee: "bot" })
    yield* owner.call("issues.update", { issue: "APP-1", assignee: "bot" })
    expect([yield* titles(owner), yield* titles(bot)]).toEqual([["bot assigned you APP-1"], ["Ada assigned you APP-1"]])
  })

  test("entries are read and archived by their recipient alone", function* ({ owner, person }) {
    const bo = yield* person("Bo")
    yield* owner.call("documents.create", { title: "Spec" })
    for (const _ of [1, 2, 3]) yield* owner.call("documents.comment", { document: "Spec", content: "@bo" })
    const [first, second] = (yield* bo.call("inbox.list", {})).items
    expect(first).toMatchObject({ title: "Ada mentioned you in Spec", document_title: "Spec" })
    expect(yield* codeOf(owner.call("inbox.markRead", { entry: first.id }))).toBe("forbidden")
    const read = yield* bo.call("inbox.markRead", { entry: first.id })
    yield* TestClock.adjust("1 minute")
    expect(yield* bo.call("inbox.markRead", { entry: first.id })).toEqual(read)
    yield* bo.call("inbox.archive", { entry: second.id })
    expect([(yield* titles(bo)).length, (yield* titles(bo, { unread: true })).length]).toEqual([2, 1])
    expect(yield* bo.call("inbox.countUnread", {})).toEqual({ unread_count: 1 })
    expect(yield* bo.call("inbox.markAllRead", {})).toEqual({ marked_count: 1 })
    yield* owner.call("members.remove", { user: "Bo" })
    expect(yield* codeOf(bo.call("inbox.markRead", { entry: first.id }))).toBe("not_found")
  })

  test("the team's comments merge both kinds, and page without loss", function* ({ owner, issue }) {
    yield* issue("Work")
    yield* owner.call("documents.create", { title: "Spec" })
    for (const n of [1, 2, 3, 4, 5, 6]) {
      yield* TestClock.adjust("1 second")
      yield* n === 2
        ? owner.call("documents.comment", { document: "Spec", content: `${n}` })
        : owner.call("comments.create", { issue: "APP-1", content: `${n}` })
    }
    expect(yield* owner.call("comments.recent", { skip: 3, limit: 2 })).toMatchObject({
      items: [
        { content: "3", source_type: "issue", issue_identifier: "APP-1", document_id: null },
        { content: "2", source_type: "document", document_title: "Spec", issue_id: null }
      ],
      more: true
    })
  })
})
