import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as FastCheck from "effect/FastCheck"
import * as Redacted from "effect/Redacted"
import { issueToken } from "../../src/engine/accounts/tokens.js"
import { openEngine } from "../../src/engine/Engine.js"
import { readTables } from "../../src/engine/transfer/rows/shape.js"
import { tableRules, tablesLeftOut } from "../../src/engine/transfer/rows/tables.js"
import { priorities, statuses } from "../../src/schemas/chaotic/enums.js"
import { backings, freshDatabase, makeWorld } from "../support/backings.js"
import { busyWorld, exported, imported } from "../support/exports.js"
import { addRitual } from "../support/gates.js"
import { codes, jsonLines } from "../support/transfer.js"

const stores = backings.filter((backing) => backing !== "remote")

const tablesIn = (text: string) => [...new Set(text.match(/(?<=^\{"table":")\w+/gm))]

it.scoped("every table is exported, or left out for a stated reason, and follows those that it refers to", () =>
  Effect.gen(function* () {
    const { engine } = yield* makeWorld("embedded")
    const names = (yield* engine.store.driver.tableNames).map(({ name }) => name)
    const kept = names.filter((name) => !tablesLeftOut.some(([pattern]) => pattern.test(name)))
    expect(kept.sort()).toEqual(Object.keys(tableRules).sort())
    const tables = yield* engine.stepsFor({}).asNobody("read", readTables)
    tables.forEach(({ columns }, index) => {
      const targets = columns.flatMap(({ references }) => references ?? [])
      expect(Object.keys(tableRules).slice(0, index + 1)).toEqual(expect.arrayContaining(targets))
    })
  })
)

describe.each(stores)("export and import (%s)", (backing) => {
  it.scoped("a project moves whole, and importing it again changes nothing", () =>
    Effect.gen(function* () {
      const source = yield* busyWorld("embedded")
      const text = yield* exported(source)
      expect(tablesIn(text)).toEqual(Object.keys(tableRules).filter((name) => tableRules[name].inProject))
      const target = yield* makeWorld(backing)
      expect(yield* imported(target, text)).toMatchObject({ created: 3, skipped: [], warnings: [] })
      for (const world of [target, source]) {
        expect(yield* imported(world, text)).toMatchObject({ created: 0, unchanged: 3, skipped: [], warnings: [] })
        expect(yield* exported(world)).toBe(text)
      }
      expect(yield* imported(target, jsonLines({ id: "b-1", title: "Renamed", assignee: "cy" }))).toMatchObject({
        updated: 1
      })
      expect((yield* target.owner.call("issues.list", { search: "hello" })).items).toEqual([])
      expect((yield* target.owner.call("issues.list", { search: "text" })).items).toHaveLength(1)
      expect((yield* target.issue("Next")).identifier).toBe("APP-4")
    })
  )

  it.scoped("a store moves whole, without the secret that signs logins, and owing no mail", () =>
    Effect.gen(function* () {
      const source = yield* busyWorld("embedded")
      yield* source.engine.stepsFor({}).asNobody("write", (db) => issueToken(db, "someone"))
      const text = yield* exported(source, { what: "store" })
      expect(text).not.toContain("token_secret")
      expect(text).toContain("key_hash")
      expect(yield* exported(source)).not.toMatch(/_hash/)

      const location = backing === "postgres" ? yield* freshDatabase : { path: ":memory:" }
      const target = { engine: yield* openEngine(location, { create: true }) }
      expect(yield* imported(target, text)).toMatchObject({ created: 3, skipped: [], warnings: [] })
      expect(yield* imported(target, text)).toMatchObject({ unchanged: 3, skipped: [], warnings: [] })
      expect(yield* exported(target, { what: "store" })).toBe(text)
      expect(text).toContain("gate_pending")
      expect(yield* target.engine.store.driver.sql`select id from inbox_entries where mailed_at is null`).toEqual([])
      const session = { credential: Redacted.make(source.ownerKey), project: "APP" }
      expect(yield* target.engine.call(session, "issues.create", { title: "Next" })).toMatchObject({
        identifier: "APP-4"
      })
    })
  )

  it.scoped("a later export updates what was not edited here", () =>
    Effect.gen(function* () {
      const [source, target] = [yield* busyWorld("embedded"), yield* makeWorld(backing)]
      yield* imported(target, yield* exported(source))
      yield* source.owner.call("issues.update", { issue: "APP-1", title: "Theirs", priority: "high", labels: [] })
      yield* source.owner.call("rituals.update", { ritual: "review", prompt: "Look twice." })
      yield* source.issue("Their fourth")
      yield* target.owner.call("issues.update", { issue: "APP-1", title: "Mine" })
      yield* target.issue("My fourth")

      const text = yield* exported(source)
      const byScript = yield* imported(target, text, { agent: { name: "ci" }, agentHasOwnerRights: true })
      expect(byScript).toMatchObject({ created: 1, updated: 1, skipped: [{ code: "person_required" }] })
      expect(codes(byScript.warnings)).toEqual(["edited_here", "renumbered"])
      const get = (issue) => target.owner.call("issues.get", { issue })
      expect(yield* get("APP-1")).toMatchObject({ title: "Mine", priority: "high", labels: [] })
      expect(yield* get("APP-5")).toMatchObject({ title: "Their fourth", source_id: "APP-4" })
      expect((yield* imported(target, text)).records.rituals.updated).toBe(1)
    })
  )

  it.scoped("a copy into another project of the same store leaves the first alone", () =>
    Effect.gen(function* () {
      const world = yield* busyWorld(backing)
      const text = yield* exported(world)
      yield* world.owner.call("projects.create", { name: "Copy", key: "COPY" })
      expect(yield* imported(world, text, { project: "COPY" })).toMatchObject({ created: 3, skipped: [] })
      expect(yield* imported(world, text, { project: "COPY" })).toMatchObject({ unchanged: 3, skipped: [] })
      expect(yield* world.owner.call("issues.show", { issue: "COPY-1" })).toMatchObject({
        ...{ parent_identifier: "COPY-2", comments: [{ author_name: "Bo" }] },
        relations: [{ related_issue_identifier: "COPY-2" }]
      })
      const withoutHeader = (text) => text.slice(text.indexOf("\n"))
      expect(withoutHeader(yield* exported(world))).toBe(withoutHeader(text))

      const withoutIssues = text.replace(/^\{"table":"issues".*\n/gm, "")
      yield* world.owner.call("projects.create", { name: "Third", key: "THIRD" })
      expect(codes((yield* imported(world, withoutIssues, { project: "THIRD" })).skipped)).toContain("dangling")
      expect(withoutHeader(yield* exported(world))).toBe(withoutHeader(text))
    })
  )

  it.scoped("an issue whose sprint the file lacks is in none", () =>
    Effect.gen(function* () {
      const text = yield* exported(yield* busyWorld("embedded"))
      const target = yield* makeWorld(backing)
      const { warnings } = yield* imported(target, text.replace(/^\{"table":"sprints".*\n/gm, ""))
      expect(warnings).toMatchObject([{ id: "APP-1", code: "dangling" }])
      expect(yield* target.owner.call("issues.show", { issue: "APP-1" })).toMatchObject({ sprint_id: null })
    })
  )

  it.scoped("a damaged export is refused whole", () =>
    Effect.gen(function* () {
      const text = yield* exported(yield* busyWorld("embedded"))
      const target = yield* makeWorld(backing)
      const before = yield* exported(target)
      for (const [damaged, fault] of [
        [text.replace('{"end":true}\n', ""), "cut short"],
        [text.replace('"priority":"no_priority"', '"priority":"soon"'), "issues.priority must be one of"],
        [text.replace('"table":"events"', '"table":"api_keys"'), "unknown or out of order"],
        [text.replace('"table":"issues"', '"table":"issues","project_id":"x"'), "has no field project_id"]
      ]) {
        expect((yield* Effect.flip(imported(target, damaged))).message).toContain(fault)
      }
      expect(yield* exported(target)).toBe(before)
    })
  )

  it.scoped("another tracker's issues pass every gate, and cost and tell nobody anything", () =>
    Effect.gen(function* () {
      const world = yield* makeWorld(backing)
      const bo = yield* world.person("Bo")
      yield* world.owner.call("sprints.update", { sprint: "current", budget: 1 })
      yield* addRitual(world, "sign-off", { approval_mode: "gate" })
      const file = (status) =>
        jsonLines(
          { id: "a", title: "A", status: "closed", assignee: "bo@example.com", comments: [{ text: "@Bo" }] },
          { id: "b", title: "B", status, assignee: status === "closed" ? "Bo" : "", parent: "a" }
        )
      yield* imported(world, file("open"))
      expect(yield* imported(world, file("closed"))).toMatchObject({ updated: 1 })
      expect((yield* bo.call("issues.list", { assignee: "me", status: ["done"] })).items).toHaveLength(2)
      expect(yield* world.owner.call("sprints.get", { sprint: "current" })).toMatchObject({ points_spent: 0 })
      expect(
        yield* world.engine.store.driver.sql`select id from inbox_entries union all select id from intents`
      ).toEqual([])
      const asMember = { credential: Redacted.make(bo.key) }
      expect((yield* Effect.flip(imported(world, file("open"), asMember))).code).toBe("forbidden")
    })
  )
})

const text = FastCheck.string({ unit: "binary", minLength: 1, maxLength: 50 }).map((text) => text.replaceAll("\0", ""))
const issue = FastCheck.integer({ min: 1, max: 5 }).map((number) => `APP-${number}`)
const label = FastCheck.constantFrom("ui", "API", "größe")
const step = (name, fields) => FastCheck.tuple(FastCheck.constant(name), FastCheck.record(fields), FastCheck.nat(2))
const steps = FastCheck.array(
  FastCheck.oneof(
    step("issues.create", { title: text, description: text, priority: FastCheck.constantFrom(...priorities) }),
    step("issues.update", { issue, description: text, labels: FastCheck.array(label, { maxLength: 2 }) }),
    step("issues.update", { issue, parent: issue, assignee: FastCheck.constantFrom("Bo", "me", null) }),
    step("issues.update", {
      issue,
      blocked_by: FastCheck.tuple(issue),
      sprint: FastCheck.constantFrom("current", "next")
    }),
    step("issues.move", { issue, status: FastCheck.constantFrom(...statuses) }),
    step("issues.claim", { issue }),
    step("issues.delete", { issue }),
    step("comments.create", { issue, content: text }),
    step("labels.create", { name: label }),
    step("sprints.close", {}),
    step("rituals.create", {
      name: FastCheck.constantFrom("a", "b"),
      prompt: text,
      trigger: FastCheck.constant("ticket_close")
    }),
    step("rituals.delete", { ritual: FastCheck.constant("a") }),
    step("attestations.attest", { issue, ritual: FastCheck.constantFrom("a", "b"), note: text }),
    step("documents.create", { title: text, content: text, project: FastCheck.constant("APP") })
  ),
  { minLength: 20, maxLength: 50 }
)

it.scoped.prop(
  "export, import into an empty store, export again: the two are equal",
  [steps],
  ([steps]) =>
    Effect.gen(function* () {
      const source = yield* makeWorld("embedded")
      const callers = [source.owner, yield* source.person("Bo"), yield* source.agent("bot")]
      for (const title of ["One", "Two", "Three"]) yield* source.issue(title)
      // A step that the rules refuse is part of the history too.
      for (const [name, input, caller] of steps) yield* Effect.ignore(callers[caller].call(name, input))
      const first = yield* exported(source)
      const target = yield* makeWorld("embedded")
      expect(yield* imported(target, first)).toMatchObject({ skipped: [], warnings: [] })
      expect(yield* exported(target)).toBe(first)
    }),
  { fastCheck: { seed: 7, numRuns: 25 } }
)
