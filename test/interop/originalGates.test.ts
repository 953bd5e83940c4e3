import { describe, expect, test } from "vitest"
import { asAgent } from "../support/chaotic.js"
import { freshProject, origin } from "../support/original.js"

const bot = asAgent("bot")

describe.skipIf(!origin)("gates on the original's server (WORKGATE_TEST_ORIGINAL_SERVER)", () => {
  test("a refusal names every ritual, and its wait ends with the approval", async () => {
    const { json, run, start } = await freshProject()
    await json("ritual create docs Write --trigger ticket_close")
    await json("ritual create design Draw --trigger ticket_close --mode review")
    expect((await run("ritual create tests Pass --run true --json")).json.code).toBe("unsupported")
    const { identifier } = await json("issue create Fix")
    expect((await run(`issue close ${identifier}`, bot)).stderr).toMatch(/attest docs .*\n.*attest design /)

    const { stderr } = await run(`issue close ${identifier} --attest docs:Done --attest design:Drawn`, bot)
    const waiter = start(`${/chaotic (await .*)/.exec(stderr)?.[1]} --json`, bot)
    await waiter.shows("stderr", /Waiting/)
    expect((await json("status")).pending_approvals).toMatchObject([{ identifier }])
    expect((await json(`ritual approve design --ticket ${identifier}`)).outcome.status).toBe("done")
    expect((await waiter.done).json.activity_type).toBe("intent_cleared")
    expect((await json(`issue show ${identifier}`)).attestations).toHaveLength(2)
  })

  test("arrears and limbo say what to run", async () => {
    const { json, run, key } = await freshProject()
    await json("ritual create retro Reflect")
    await json("budget current 1")
    await json(`issue create Costly --estimate 3 --status done --sprint ${key}-S1`)
    const refusal = async () => (await run("issue create Next --status in_progress --json")).json
    expect(await refusal()).toMatchObject({ arrears_by: 2, hint: expect.stringContaining("chaotic sprint close") })
    await json("sprint close")
    expect(await refusal()).toMatchObject({ code: "sprint_in_limbo", hint: expect.stringContaining("attest retro") })
    expect((await json("ritual attest retro --note Fine")).outcome.status).toBe("completed")
  })

  test("waits keep to their sprint or ritual, and end when the ritual is deleted", async () => {
    const { json, start, key } = await freshProject()
    for (const name of ["one", "two"]) await json(`ritual create ${name} Do --trigger ticket_close`)
    const waits = ["sprint", "ritual one", "rituals", "ritual two --type approved"].map((target) =>
      start(`await ${target} --include-self --json`)
    )
    await Promise.all(waits.map((wait) => wait.shows("stderr", /Waiting/)))
    await json("issue create Elsewhere --sprint next")
    for (const name of ["two", "one"]) await json(`ritual attest ${name} --ticket ${key}-1 --note Done`)
    await json("issue create Here --sprint current")
    await json("ritual delete two --yes")
    expect(await Promise.all(waits.map(({ done }) => done))).toMatchObject([
      { json: { issue_title: "Here" } },
      { json: { field_name: "one" } },
      { json: { field_name: "two" } },
      { code: 1, stderr: expect.stringContaining("two was deleted") }
    ])
  })
})
