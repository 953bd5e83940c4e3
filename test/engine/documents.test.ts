import { expect } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Stream from "effect/Stream"
import * as TestClock from "effect/TestClock"
import { Tracker } from "../../src/services/chaotic/Tracker.js"
import { watch } from "../../src/services/chaotic/watch.js"
import { codeOf, identifiers, overEveryBacking } from "../support/backings.js"

const write = (tracker, title: string, fields = {}) =>
  tracker.call("documents.create", { title, icon: "📝", ...fields })

/** Starts a wait, and gives the effect that ends with its first event. */
const waitFor = (tracker, target, types: Array<string> = []) =>
  watch(target, { types }).pipe(
    Effect.flatMap(({ events }) => Effect.fork(Effect.flatten(Stream.runHead(events)))),
    Effect.map(Fiber.join),
    Effect.provideService(Tracker, tracker)
  )

overEveryBacking("documents", (test) => {
  test("numbers are team-wide, distinct under a race, and never reused", function* ({ owner }) {
    const made = yield* Effect.all([write(owner, "a"), write(owner, "b", { is_global: true })], { concurrency: 2 })
    expect(made.map(({ identifier }) => identifier).sort()).toEqual(["D-1", "D-2"])
    yield* owner.call("documents.delete", { document: "d-2" })
    expect((yield* write(owner, "c")).identifier).toBe("D-3")
  })

  test("a document answers to its number, title and id, and never to a guess", function* ({ owner }) {
    const { id } = yield* write(owner, "Straße")
    for (const document of ["D-1", "STRASSE", id, id.slice(0, 8)]) {
      expect((yield* owner.call("documents.get", { document })).id).toBe(id)
    }
    expect(yield* codeOf(owner.call("documents.delete", { document: "" }))).toBe("invalid")
    expect(yield* codeOf(owner.call("documents.delete", { document: id.slice(0, 1) }))).toBe("not_found")
    yield* write(owner, "strasse")
    expect(yield* codeOf(owner.call("documents.get", { document: "Strasse" }))).toBe("ambiguous")
  })

  test("a list is the project's unless all is asked for, and search is literal", function* ({ owner }) {
    yield* write(owner, "100% done")
    yield* write(owner, "Handbook", { is_global: true })
    yield* write(owner, "Plan", { sprint: "current" })
    const list = (input) => Effect.map(owner.call("documents.list", input), identifiers)
    expect(yield* list({})).toEqual(["D-3", "D-1"])
    expect(yield* list({ all_projects: true, search: "HAND" })).toEqual(["D-2"])
    expect(yield* list({ search: "%" })).toEqual(["D-1"])
    expect(yield* list({ sprint: "current" })).toEqual(["D-3"])
    yield* TestClock.adjust("1 second")
    yield* owner.call("documents.update", { document: "D-1", icon: "x" })
    expect(yield* owner.call("documents.list", { limit: 1 })).toMatchObject({
      items: [{ identifier: "D-1" }],
      more: true
    })
  })

  test("only a real change of title or content makes a revision", function* ({ owner }) {
    yield* write(owner, "Spec", { content: "one" })
    for (const change of [{ content: "one" }, { icon: "x" }, { content: "two" }, { title: "Design" }]) {
      yield* owner.call("documents.update", { document: "D-1", ...change })
    }
    const { items } = yield* owner.call("documents.revisions", { document: "D-1" })
    expect(items.map(({ version, title }) => `${version} ${title}`)).toEqual(["3 Design", "2 Spec", "1 Spec"])
    expect((yield* owner.call("documents.revision", { document: "D-1", version: 1 })).content).toBe("one")
    expect(yield* codeOf(owner.call("documents.revision", { document: "D-1", version: 4 }))).toBe("not_found")
  })

  test("links and labels are idempotent, and show from both ends", function* ({ owner, issue }) {
    yield* write(owner, "Spec")
    yield* issue("Build it")
    yield* owner.call("labels.create", { name: "design" })
    for (const _ of [1, 2]) {
      yield* owner.call("documents.link", { document: "D-1", issue: "APP-1" })
      yield* owner.call("documents.update", { document: "D-1", add_labels: ["design"] })
    }
    expect(yield* owner.call("documents.show", { document: "D-1" })).toMatchObject({
      labels: [{ name: "design" }],
      linked_issues: [{ identifier: "APP-1" }]
    })
    expect((yield* owner.call("issues.show", { issue: "APP-1" })).documents).toMatchObject([{ identifier: "D-1" }])
    yield* owner.call("documents.unlink", { document: "D-1", issue: "APP-1" })
    expect((yield* owner.call("documents.linkedTo", { issue: "APP-1" })).items).toEqual([])
  })

  test("a document stays in its team, and leaves a sprint that is not its project's", function* ({ owner }) {
    yield* write(owner, "Spec", { sprint: "current" })
    const team = yield* owner.call("teams.create", { name: "Other", key: "OTHER" })
    const theirs = yield* owner.call("projects.create", { team: team.id, name: "Theirs", key: "THEM" })
    expect(yield* codeOf(owner.call("documents.update", { document: "D-1", project: theirs.id }))).toBe("other_team")
    const web = yield* owner.call("projects.create", { name: "Web", key: "WEB" })
    expect(yield* codeOf(write(owner, "Mixed", { project: "WEB", sprint: "APP-S1" }))).toBe("bad_sprint")
    expect(yield* owner.call("documents.update", { document: "D-1", project: "WEB" })).toMatchObject({
      project_id: web.id,
      sprint_id: null
    })
  })

  test("one project's agent sees nothing of another's documents", function* ({ owner, as }) {
    yield* owner.call("projects.create", { name: "Secret", key: "SEC" })
    const hidden = yield* write(owner, "Hidden", { project: "SEC" })
    yield* write(owner, "Shared", { is_global: true })
    yield* owner.call("issues.create", { title: "Hidden too", project: "SEC" })
    yield* owner.call("documents.link", { document: "Shared", issue: "SEC-1" })
    yield* owner.call("documents.comment", { document: "Hidden", content: "psst" })
    const agent = yield* as((yield* owner.call("agents.create", { name: "bot", project: "APP" })).api_key)
    expect(identifiers(yield* agent.call("documents.list", { all_projects: true }))).toEqual(["D-2"])
    expect((yield* agent.call("documents.show", { document: "Shared" })).linked_issues).toEqual([])
    expect((yield* agent.call("comments.recent", {})).items).toEqual([])
    expect(yield* codeOf(agent.call("documents.get", { document: "D-1" }))).toBe("not_found")
    expect(yield* codeOf(agent.call("documents.get", { document: hidden.id }))).toBe("forbidden")
    expect(yield* codeOf(agent.call("documents.create", { title: "Plain" }))).toBe("icon_required")
  })

  test("a comment is its author's alone; a document, also an admin's to delete", function* ({ owner, person }) {
    const [bo, cy] = [yield* person("Bo"), yield* person("Cy")]
    yield* write(bo, "Spec")
    const { id: comment } = yield* bo.call("documents.comment", { document: "D-1", content: "first" })
    expect(yield* codeOf(owner.call("documents.deleteComment", { document: "D-1", comment }))).toBe("forbidden")
    yield* bo.call("documents.editComment", { document: "D-1", comment, content: "second" })
    expect((yield* cy.call("documents.comments", { document: "D-1" })).items).toMatchObject([{ content: "second" }])
    expect(yield* codeOf(cy.call("documents.delete", { document: "D-1" }))).toBe("forbidden")
    yield* owner.call("documents.delete", { document: "D-1" })
    const { items } = yield* owner.call("events.list", {})
    expect(items.map((event) => event.activity_type)).toEqual(["doc_deleted", "doc_commented", "doc_created"])
  })

  test("each wait wakes only for its own kind of event", function* ({ owner, agent, issue }) {
    yield* write(owner, "Spec")
    const bot = yield* agent("bot")
    const onDocument = yield* waitFor(bot, { kind: "doc", name: "spec" })
    const onIssues = yield* waitFor(bot, { kind: "issues" })
    yield* write(owner, "Other")
    const onDocuments = yield* waitFor(bot, { kind: "docs" })
    yield* issue("Work")
    yield* owner.call("documents.comment", { document: "D-1", content: "Read this" })
    expect(yield* onDocument).toMatchObject({ activity_type: "doc_commented", new_value: "Read this" })
    expect((yield* onDocuments).activity_type).toBe("doc_commented")
    expect((yield* onIssues).activity_type).toBe("created")
  })

  test("a deletion ends the waits on what it takes, unless they asked for it", function* ({ owner, agent, issue }) {
    yield* write(owner, "Spec")
    yield* issue("Work")
    const bot = yield* agent("bot")
    const targets = [{ kind: "doc", name: "D-1" }, { kind: "issue", name: "APP-1" }, { kind: "issues" }]
    const plain = yield* Effect.forEach(targets, (target) => waitFor(bot, target))
    const asking = yield* Effect.forEach(targets, (target) => waitFor(bot, target, ["deleted"]))
    yield* owner.call("projects.delete", { project: "APP" })
    expect(yield* Effect.forEach(plain, codeOf)).toEqual(Array(3).fill("target_deleted"))
    expect((yield* Effect.all(asking)).map((event) => event.activity_type)).toEqual([
      "doc_deleted",
      "project_deleted",
      "project_deleted"
    ])
  })
})
