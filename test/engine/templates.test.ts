import { expect } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { packs } from "../../src/schemas/chaotic/packs.js"
import { codeOf, overEveryBacking } from "../support/backings.js"

const save = (tracker, sections, name = "rules") => tracker.call("templates.create", { name, body: { sections } })
const actions = ({ rituals }) => rituals.map(({ name, action }) => `${name} ${action}`)
const prompts = (tracker) => Effect.map(tracker.call("rituals.list", {}), ({ items }) => items.map((it) => it.prompt))

overEveryBacking("templates", (test) => {
  test("saving fills in defaults and keeps unknown sections", function* ({ owner }) {
    const { body } = yield* save(owner, {
      rituals: [{ name: "a", prompt: "p", trigger: "TICKET_CLOSE", x: 1 }],
      later: [1]
    })
    const ritual = { name: "a", prompt: "p", trigger: "ticket_close", approval_mode: "auto", note_required: true }
    expect(body).toEqual({ version: 1, sections: { rituals: [{ ...ritual, is_active: true }], later: [1] } })
    expect((yield* owner.call("templates.apply", { template: "rules" })).warnings).toEqual([
      expect.stringContaining("later")
    ])
    expect(yield* codeOf(save(owner, {}))).toBe("already_exists")
  })

  test("a body that cannot be applied is refused with its fault", function* ({ owner }) {
    const twice = Array(2).fill({ name: "a", prompt: "p" })
    for (const [body, fault] of [
      [{ version: 2 }, /version/],
      [{ sections: { rituals: twice } }, /Duplicate name: a/],
      [{ sections: { settings: { estimate_scale: null } } }, /estimate_scale: cannot be null/],
      [{ sections: { settings: { estimate_scale: "huge" } } }, /estimate_scale: .*fibonacci/],
      [{ sections: { rituals: [{ name: "a" }] } }, /rituals.0.prompt: Field required/]
    ]) {
      expect((yield* Effect.flip(owner.call("templates.create", { name: "bad", body }))).message).toMatch(fault)
    }
  })

  test("applying overwrites only with consent, and a dry run reports the same", function* ({ owner }) {
    for (const name of ["a", "b", "own"]) yield* owner.call("rituals.create", { name, prompt: "old" })
    const rituals = ["a", "b", "c"].map((name) => ({ name, prompt: "new" }))
    yield* save(owner, { rituals, settings: { default_sprint_budget: 8, estimate_scale: "fibonacci" } })
    const asked = { template: "rules", update_rituals: ["a"] }
    const planned = yield* owner.call("templates.apply", { ...asked, dry_run: true })
    expect(yield* prompts(owner)).toEqual(["old", "old", "old"])
    expect(yield* owner.call("templates.apply", asked)).toEqual({ ...planned, dry_run: false })
    expect(actions(planned)).toEqual(["a update", "b skipped", "c create"])
    expect(planned.settings).toEqual([
      { field: "estimate_scale", action: "unchanged", old_value: "fibonacci", new_value: "fibonacci" },
      { field: "default_sprint_budget", action: "set", old_value: null, new_value: 8 }
    ])
    expect(yield* prompts(owner)).toEqual(["new", "old", "old", "new"])
    expect(actions(yield* owner.call("templates.apply", asked))).toEqual(["a unchanged", "b skipped", "c unchanged"])
  })

  test("a snapshot carries conditions, groups and commands to a new project", function* ({ owner }) {
    yield* save(owner, {
      groups: [{ name: "spot", selection_mode: "percentage" }],
      rituals: [
        { name: "big", prompt: "p", trigger: "ticket_close", conditions: { estimate__gte: 3 } },
        { name: "some", prompt: "p", group: "spot", percentage: 10 },
        { name: "tests", prompt: "p", trigger: "ticket_close", run: "npm test" }
      ]
    })
    yield* owner.call("templates.apply", { template: "rules" })
    const first = yield* owner.call("templates.snapshot", { name: "first", project: "APP" })
    const { report } = yield* owner.call("templates.startProject", { name: "Web", key: "WEB", template: "first" })
    expect(report.warnings).toEqual([expect.stringContaining("npm test")])
    expect((yield* owner.call("templates.snapshot", { name: "second", project: "WEB" })).body).toEqual(first.body)
    expect((yield* owner.call("rituals.list", { project: "WEB" })).items).toMatchObject([
      { conditions: { estimate__gte: 3 } },
      { group_name: "spot", percentage: 10 },
      { run: "npm test" }
    ])
  })

  test("every starter pack starts a project, and an unknown name starts none", function* ({ owner }) {
    for (const [index, { name, body }] of packs.entries()) {
      const { project } = yield* owner.call("templates.startProject", { name, key: `P${index}`, template: name })
      expect((yield* owner.call("rituals.list", { project: project.id })).items).toMatchObject(body.sections.rituals)
    }
    expect(yield* codeOf(owner.call("templates.startProject", { name: "X", key: "XX", template: "no" }))).toBe(
      "not_found"
    )
    expect((yield* owner.call("projects.list", {})).items).toHaveLength(1 + packs.length)
  })

  test("a template is no way round a gate, and a refusal applies none of it", function* ({
    owner,
    engine,
    person,
    project
  }) {
    yield* owner.call("projects.update", { default_sprint_budget: 5 })
    yield* owner.call("rituals.create", { name: "gate", prompt: "old", approval_mode: "gate" })
    yield* save(
      owner,
      { rituals: [{ name: "new", prompt: "new" }], settings: { default_sprint_budget: null } },
      "spend"
    )
    yield* save(owner, { rituals: [{ name: "gate", prompt: "old" }] }, "ungate")
    const script = { asOwner: true, agent: { name: "script" }, agentHasOwnerRights: true, project: project.id }
    for (const template of ["spend", "ungate"]) {
      expect(yield* codeOf(engine.call(script, "templates.apply", { template, update_all: true }))).toBe(
        "person_required"
      )
    }
    expect(yield* codeOf((yield* person("Bo")).call("templates.apply", { template: "spend" }))).toBe("forbidden")
    expect(yield* prompts(owner)).toEqual(["old"])
  })
})
