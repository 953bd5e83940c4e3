import { expect } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as TestClock from "effect/TestClock"
import { codeOf, identifiers, overEveryBacking } from "../support/backings.js"

overEveryBacking("issues", (test) => {
  test("a new issue has the defaults, and keeps an estimate of 0", function* ({ issue }) {
    expect(yield* issue("Fix login", { estimate: 0 })).toMatchObject({
      identifier: "APP-1",
      number: 1,
      status: "backlog",
      priority: "no_priority",
      issue_type: "task",
      estimate: 0,
      description: null,
      creator_name: "Ada",
      labels: [],
      created_at: "1970-01-01T00:00:00.000000Z"
    })
  })

  test("a create that fails part-way leaves nothing, not even a used number", function* ({ owner, issue }) {
    yield* issue("first")
    expect(yield* codeOf(issue("second", { relates_to: ["APP-1"], blocked_by: ["APP-1", "BAD-9"] }))).toBe("not_found")
    expect((yield* owner.call("events.list", {})).items).toHaveLength(1)
    expect((yield* owner.call("relations.list", { issue: "APP-1" })).items).toEqual([])
    expect((yield* issue("second")).identifier).toBe("APP-2")
  })

  test("an identifier is never used twice, even by a new project with the old key", function* ({ owner, issue }) {
    yield* issue("one")
    yield* owner.call("issues.delete", { issue: "APP-1" })
    expect((yield* issue("two")).identifier).toBe("APP-2")
    yield* owner.call("projects.delete", { project: "APP" })
    const again = yield* owner.call("projects.create", { name: "Again", key: "APP" })
    expect((yield* issue("three", { project: again.id })).identifier).toBe("APP-3")
  })

  test("teams that share a key number their issues apart", function* ({ owner, issue, as, ownerKey }) {
    yield* issue("ours")
    const team = yield* owner.call("teams.create", { name: "Other", key: "OTHER" })
    const project = yield* owner.call("projects.create", { team: team.id, name: "Theirs", key: "APP" })
    expect((yield* issue("theirs", { project: project.id })).identifier).toBe("APP-1")
    expect((yield* owner.call("issues.get", { issue: "app-1" })).title).toBe("ours")
    const undecided = yield* as(ownerKey, { team: undefined, project: undefined })
    expect(yield* codeOf(undecided.call("issues.get", { issue: "APP-1" }))).toBe("ambiguous")
  })

  test("bad input names the field and not the value", function* ({ issue }) {
    const faults = [{ title: " " }, { estimate: 101 }, { priority: "secret-value" }, { description: "a\0b" }]
    const errors = yield* Effect.forEach(faults, (fields) => Effect.flip(issue("fine", fields)))
    expect(errors.map(({ message }) => message)).toEqual([
      "title: must not be blank",
      "estimate: must be a whole number from 0 to 100",
      'priority: Expected "no_priority" or "low" or "medium" or "high" or "urgent"',
      "description: must not contain a NUL character"
    ])
    expect((yield* Effect.flip(issue("big", { description: "é".repeat(2_500_001) }))).message).toContain("5 MB")
  })

  test("a repeat under one idempotency key gives the first issue", function* ({ owner }) {
    const create = (title) => owner.call("issues.create", { title }, { idempotencyKey: "k1" })
    const first = yield* create("once")
    expect(yield* create("once")).toEqual(first)
    expect(yield* codeOf(create("another"))).toBe("idempotency_conflict")
    expect(identifiers(yield* owner.call("issues.list", {}))).toEqual(["APP-1"])
  })

  test("sorting comes before paging, and a cut list says so", function* ({ owner, issue }) {
    yield* issue("old", { priority: "urgent" })
    for (const title of ["b", "a", "C"])
      yield* issue(title, { priority: "low", estimate: title === "a" ? 0 : undefined })
    const top = yield* owner.call("issues.list", { sort_by: "priority", order: "asc", limit: 1 })
    expect([identifiers(top), top.more]).toEqual([["APP-1"], true])
    const rest = yield* owner.call("issues.list", { skip: 2, limit: 2 })
    expect([identifiers(rest), rest.more]).toEqual([["APP-2", "APP-1"], false])
    const byTitle = yield* owner.call("issues.list", { sort_by: "title", order: "asc" })
    expect(byTitle.items.map(({ title }) => title)).toEqual(["C", "a", "b", "old"])
    expect(identifiers(yield* owner.call("issues.list", { sort_by: "estimate", limit: 1 }))).toEqual(["APP-3"])
    expect(identifiers(yield* owner.call("issues.list", { sort_by: "random" })).sort()).toHaveLength(4)
  })

  test("filters combine", function* ({ owner, issue }) {
    for (const name of ["Bug", "ui"]) yield* owner.call("labels.create", { name })
    yield* issue("both", { labels: ["bug", "UI"], status: "todo", assignee: "me" })
    yield* issue("one", { labels: ["bug"], issue_type: "chore", parent: "APP-1" })
    yield* issue("none", { priority: "high" })
    const found = (filters) => Effect.map(owner.call("issues.list", { ...filters, order: "asc" }), identifiers)
    expect(yield* found({ label: ["BUG", "ui"] })).toEqual(["APP-1"])
    expect(yield* found({ label: ["bug", "ui"], label_match: "any" })).toEqual(["APP-1", "APP-2"])
    expect(yield* found({ label: ["missing"] })).toEqual([])
    expect(yield* found({ exclude_label: ["ui"], exclude_priority: ["high"] })).toEqual(["APP-2"])
    expect(yield* found({ status: ["todo", "done"] })).toEqual(["APP-1"])
    expect(yield* found({ assignee: "unassigned", exclude_issue_type: ["chore"] })).toEqual(["APP-3"])
    expect(yield* found({ exclude_assignee: ["ada"] })).toEqual(["APP-2", "APP-3"])
    expect(yield* found({ exclude_assignee: ["unassigned"] })).toEqual(["APP-1"])
    expect(yield* found({ parent: "APP-1" })).toEqual(["APP-2"])
  })

  test("search is literal, in any script and letter case, and follows edits", function* ({ owner, issue }) {
    const titles = [
      "100% done",
      "snake_case",
      'say "hi" OR NOT',
      "ПРИВЕТ мир",
      "ログイン失敗",
      "Straße ΟΔΟΣ",
      "cafe\u0301",
      "a\\b --force*"
    ]
    for (const title of titles) yield* issue(title)
    const found = (search) =>
      Effect.map(owner.call("issues.list", { search }), ({ items }) => items.map(({ title }) => title))
    const queries = ["%", "_", '"hi" or', "привет", "失敗", "strasse οδοσ", "CAFÉ", "\\b --force*"]
    expect(yield* Effect.forEach(queries, found)).toEqual(titles.map((title) => [title]))
    expect(yield* found("app-2")).toEqual(["snake_case"])
    expect(yield* found("s_ake")).toEqual([])
    yield* owner.call("issues.update", { issue: "APP-1", title: "renamed", description: "a needle" })
    expect([yield* found("100%"), yield* found("NEEDLE")]).toEqual([[], ["renamed"]])
    yield* owner.call("issues.delete", { issue: "APP-8" })
    yield* issue("takes its row")
    expect(yield* found("--force")).toEqual([])
  })

  test("ready is unblocked, unassigned work: most urgent first, then oldest", function* ({ owner, issue }) {
    yield* issue("epic", { issue_type: "epic" })
    yield* issue("child", { parent: "APP-1" })
    yield* issue("blocked", { priority: "urgent", blocked_by: ["APP-2"] })
    yield* issue("mine", { assignee: "me" })
    yield* issue("high", { priority: "high", status: "todo" })
    yield* issue("in review", { status: "in_review" })
    yield* owner.call("relations.create", { issue: "APP-2", related: "APP-1" })
    const ready = (input = {}) => Effect.map(owner.call("issues.ready", input), identifiers)
    expect(yield* ready()).toEqual(["APP-5", "APP-2"])
    expect(yield* ready({ mine: true })).toEqual(["APP-4"])
    expect(yield* ready({ include_assigned: true, all_projects: true })).toEqual(["APP-5", "APP-2", "APP-4"])
    yield* owner.call("issues.move", { issue: "APP-2", status: "canceled" })
    expect(yield* ready()).toEqual(["APP-3", "APP-5"])
  })

  test("an update logs what really changed, and done is dated until it is left", function* ({ owner, issue }) {
    yield* issue("same", { estimate: 3 })
    yield* TestClock.adjust("1 minute")
    const closed = yield* owner.call("issues.update", { issue: "APP-1", title: "same", estimate: 0, status: "done" })
    expect(closed.completed_at).toBe("1970-01-01T00:01:00.000000Z")
    const { items } = yield* owner.call("events.list", { issue: "APP-1" })
    expect(items.map((event) => [event.activity_type, event.old_value, event.new_value])).toEqual([
      ["updated", "3", "0"],
      ["status_changed", "BACKLOG", "DONE"],
      ["created", null, null]
    ])
    expect((yield* owner.call("issues.move", { issue: "APP-1", status: "todo" })).completed_at).toBeNull()
  })

  test("every description is kept as a revision", function* ({ owner, issue }) {
    yield* issue("t", { description: "first" })
    for (const description of ["first", "second", ""])
      yield* owner.call("issues.update", { issue: "APP-1", description })
    expect((yield* owner.call("issues.revisions", { issue: "APP-1" })).items.map(({ version }) => version)).toEqual([
      3, 2, 1
    ])
    expect(yield* owner.call("issues.revision", { issue: "APP-1", version: 2 })).toMatchObject({
      description: "second",
      author_name: "Ada"
    })
    expect(yield* codeOf(owner.call("issues.revision", { issue: "APP-1", version: 4 }))).toBe("not_found")
  })

  test("a parent is in the project, not below the issue, and at most 64 levels up", function* ({ owner, issue }) {
    yield* issue("top")
    for (let n = 1; n < 64; n++) yield* issue("nested", { parent: `APP-${n}` })
    expect((yield* Effect.flip(issue("too deep", { parent: "APP-64" }))).message).toContain("64 levels")
    const reparent = (parent) => codeOf(owner.call("issues.update", { issue: "APP-1", parent }))
    yield* owner.call("projects.create", { name: "Web", key: "WEB" })
    yield* issue("elsewhere", { project: "WEB" })
    yield* issue("beside")
    expect(yield* Effect.forEach(["APP-1", "APP-9", "WEB-1", "APP-65"], reparent)).toEqual(Array(4).fill("bad_parent"))
    yield* owner.call("issues.delete", { issue: "APP-1" })
    expect((yield* owner.call("issues.get", { issue: "APP-2" })).parent_id).toBeNull()
  })

  test("a duplicate is linked, commented on and canceled", function* ({ owner, issue }) {
    yield* issue("original")
    yield* issue("copy")
    const mark = owner.call("issues.markDuplicate", { issue: "APP-2", original: "APP-1" })
    yield* mark
    expect(yield* owner.call("issues.show", { issue: "APP-2" })).toMatchObject({
      status: "canceled",
      comments: [{ content: "Marked as a duplicate of APP-1." }],
      relations: [{ relation_type: "duplicates", related_issue_identifier: "APP-1" }]
    })
    expect(yield* codeOf(mark)).toBe("already_closed")
  })
})
