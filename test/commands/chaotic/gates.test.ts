import { describe, expect, it } from "vitest"
import { asAgent, atTerminal, initialised } from "../../support/chaotic.js"

const person = atTerminal

describe("sprint and budget", () => {
  it("shows, sets and spends a budget, and reports on each issue that is added", async () => {
    const { run, json } = await initialised()
    expect(await json("budget 3")).toMatchObject({ name: "Sprint 1", budget: 3 })
    expect(await json("sprint budget next 5", person)).toMatchObject({ name: "Sprint 2", budget: 5 })
    expect((await json("budget APP-S2")).budget).toBe(5)
    expect((await run("budget 0")).code).toBe(2)

    await json("issue create One --estimate 2")
    await json("issue create Two --sprint next")
    const added = await run("sprint add APP-9 APP-1 --json")
    expect([added.code, added.json.results.map(({ success }) => success)]).toEqual([1, [false, true]])
    expect((await json("sprint show")).issues).toMatchObject([{ identifier: "APP-1" }])
    await json("issue update APP-2 --no-sprint")
    expect(await json("issue list --no-sprint")).toMatchObject([{ identifier: "APP-2" }])
    expect((await run("issue list --no-sprint --sprint current")).code).toBe(2)

    await json("issue close APP-1")
    expect((await run("budget")).stdout).toBe("Sprint 1: 2 spent of 3, 1 left\n")
    expect(await json("sprint transactions current")).toMatchObject([{ issue_identifier: "APP-1", points: 2 }])
    expect((await run("sprint update --no-budget --json")).json.code).toBe("person_required")
    expect((await run("sprint close")).stdout).toBe("Closed Sprint 1\nSprint 2 has begun.\n")
  })

  it("walks an agent out of limbo", async () => {
    const { run, json } = await initialised()
    await json("ritual create retro Reflect")
    expect((await json("sprint close")).limbo).toBe(true)
    expect((await run("ritual create late Late --json")).json.code).toBe("confirmation_required")
    const pending = await run("ritual pending")
    expect([pending.code, pending.stdout]).toEqual([1, expect.stringContaining("chaotic ritual attest retro --note")])
    expect((await json("ritual attest retro --note Fine")).outcome.status).toBe("completed")
    expect(await json("ritual pending")).toMatchObject({ in_limbo: false })
  })
})

describe("ritual", () => {
  const gated = async (mode: string) => {
    const workspace = await initialised()
    await workspace.json(`ritual create design Draw --trigger ticket_close --mode ${mode}`)
    await workspace.json("issue create One")
    return workspace
  }
  const waitIn = (text: string) => `${/chaotic (await .*)/.exec(text)?.[1]} --timeout 5 --json`

  it("prints a wait that still sees an approval which came first", async () => {
    const { run, json } = await gated("review")
    const refused = await run("issue close APP-1 --attest design:see:here")
    expect(refused.code).toBe(1)
    expect((await run("status")).stdout).toContain("chaotic ritual approve design --ticket APP-1")
    expect((await run("issue show APP-1")).stdout).toMatch(/awaiting approval\)\n {2}see:here/)
    await json("ritual approve design --ticket APP-1", person)
    expect((await run(waitIn(refused.stderr))).json).toMatchObject({ activity_type: "intent_cleared" })
    expect((await json("issue show APP-1")).status).toBe("done")
  })

  it("wakes the waiter with a person's no, asking them for the note", async () => {
    const { run, json } = await gated("review")
    const { outcome } = await json("ritual attest design --ticket APP-1 --note Drawn")
    const waiting = run(waitIn(outcome.hint))
    await run("ritual reject design --ticket APP-1", { ...person, answers: ["Too wide"] })
    expect((await waiting).json).toMatchObject({ activity_type: "ritual_rejected", new_value: "Too wide" })
  })

  it("ends a wait with exit 1 when the ritual is deleted, unless that was asked for", async () => {
    const { run, json } = await gated("gate")
    const [{ cursor }] = await json("activity")
    await json("ritual delete design --yes", person)
    await json("ritual restore design", person)
    const wait = `await ritual design --since ${cursor} --timeout 5`
    expect(await run(wait)).toMatchObject({ code: 1, stderr: expect.stringContaining("design was deleted") })
    expect((await run(`${wait} --type deleted`)).code).toBe(0)
  })

  it("attests in bulk only with a note, and refuses what it cannot read", async () => {
    const { run, json } = await gated("auto")
    expect((await run("issue close APP-1 --attest design")).code).toBe(2)
    expect((await run("issue close APP-1 --attest nope:done")).code).toBe(1)
    expect((await run("ritual attest design --note done")).stderr).toContain("--ticket")
    expect((await run("ritual update design --conditions {", person)).code).toBe(2)
    expect((await run("ritual update design", person)).code).toBe(1)
    const all = "issue update APP-1 --status done --unceremoniously-attest-all-rituals"
    expect((await run(all)).code).toBe(1)
    expect((await json(`${all} --note Trivial`, asAgent("bot"))).status).toBe("done")
    expect(await json("ritual history")).toMatchObject([{ attested_by_name: "bot", note: "Trivial" }])
  })

  it("holds a person to rituals once the project says so, which an agent cannot undo", async () => {
    const { run, json } = await gated("auto")
    await json("project update --human-rituals-required")
    expect((await run("issue close APP-1", person)).code).toBe(1)
    expect((await run("project update --no-human-rituals-required --json")).json.code).toBe("person_required")
    await json("project update --no-human-rituals-required", person)
    await json("issue close APP-1", person)
  })

  it("manages groups and their members", async () => {
    const { json } = await gated("auto")
    await json("ritual group create pool")
    const joined = await json("ritual update design --group pool --weight 2 --no-note-required", person)
    expect(joined).toMatchObject({ group_name: "pool", weight: 2, note_required: false })
    await json("ritual group update pool --new-name turns --mode round_robin", person)
    expect(await json("ritual group list")).toMatchObject([{ name: "turns", selection_mode: "round_robin" }])
    expect((await json(["ritual", "update", "design", "--group", ""], person)).group_id).toBeNull()
    await json("ritual group delete turns --yes", person)
    expect(await json("ritual list")).toMatchObject({
      limbo_status: { in_limbo: false },
      rituals: [{ name: "design" }]
    })
  })
})
