import { describe, expect, test } from "vitest"
import { asAgent, signedUp } from "../support/chaotic.js"

const origin = process.env.WORKGATE_TEST_ORIGINAL_SERVER

const projectWith = async (...titles: Array<string>) => {
  const key = `H${Math.random().toString(36).slice(2, 9).toUpperCase()}`
  const workspace = await signedUp(origin, key)
  for (const title of titles) await workspace.json(`issue create ${title}`)
  return { ...workspace, key }
}

describe.skipIf(!origin)("the harness against the original's server (WORKGATE_TEST_ORIGINAL_SERVER)", () => {
  test("racing agents get different issues, and a release wakes the one left over", async () => {
    const { json, start } = await projectWith("One", "Two")
    const taken = await Promise.all([..."abc"].map((name) => json("issue next", asAgent(name))))
    expect(taken.map((issue) => issue?.title).sort()).toEqual(["One", "Two", undefined])
    const holder = asAgent("abc"[taken.findIndex(Boolean)])
    const { identifier } = await json("issue next --resume", holder)
    expect(identifier).toBe(taken.find(Boolean).identifier)
    await json(`issue comment ${identifier} Halfway`, holder)
    expect(await json("prime", holder)).toMatchObject({ claims: [{ identifier, comments: [{ content: "Halfway" }] }] })

    const waiter = start("issue next --wait --json", asAgent("d"))
    await waiter.shows("stderr", /Waiting/)
    await json(`issue release ${identifier}`, holder)
    expect((await waiter.done).json.identifier).toBe(identifier)
  })

  test("work drains the project, in the order that the tree shows", async () => {
    const { json, run, key } = await projectWith("One")
    await json(`issue create Two --priority urgent --blocked-by ${key}-1`)
    expect((await json(`issue tree ${key}-2`)).issues[0].blocked_by).toEqual([`${key}-1`])
    const { code, stdout } = await run("work --drain --close --jobs 2 -- true")
    expect([code, stdout]).toEqual([0, `${key}-1 done: One\n${key}-2 done: Two\n`])
    expect((await run(`issue why ${key}-1 --json`)).json.code).toBe("unsupported")
    expect(await json("doctor")).toMatchObject({ ok: true })
  })

  test("a wait resumes from the cursor of activity or of an earlier wait", async () => {
    const { json } = await projectWith("One", "Two", "Three")
    const after = ({ cursor }) => json(`await issues --include-self --since ${cursor}`)
    const second = await after((await json("activity")).at(-1))
    expect([second.issue_title, (await after(second)).issue_title]).toEqual(["Two", "Three"])
  })
})
