import { describe, expect, test } from "vitest"
import { asAgent } from "../support/chaotic.js"
import { freshProject, origin } from "../support/original.js"

describe.skipIf(!origin)("against the original's server (WORKGATE_TEST_ORIGINAL_SERVER)", () => {
  test("the agent loop", async () => {
    const { json, run, start } = await freshProject()
    const { identifier } = await json("issue create --title Fix --priority high")
    expect(await json("issue ready")).toMatchObject([{ identifier }])
    expect((await json(`issue start ${identifier} --lease 30m`, asAgent("bot"))).renewed).toBe(false)
    expect((await json(`issue start ${identifier}`, asAgent("bot"))).renewed).toBe(true)
    expect((await run(`issue start ${identifier} --json`)).json).toMatchObject({
      code: "already_claimed",
      error: expect.stringContaining("by bot")
    })
    const waiter = start(`await issue ${identifier} --type commented --json`, asAgent("bot"))
    await waiter.shows("stderr", /Waiting/)
    await json(`issue comment ${identifier} hello`)
    expect((await waiter.done).json).toMatchObject({ new_value: "hello", user_name: "Ada" })
    expect((await json(`issue close ${identifier}`, asAgent("bot"))).status).toBe("done")
    expect((await json("agent list")).map(({ name }) => name)).toEqual(["bot"])
  })

  test("commands that first use an agent's name at once are one agent", async () => {
    const { json } = await freshProject()
    const callers = await Promise.all([1, 2, 3, 4].map(() => json("me", asAgent("bot"))))
    const [agent, ...others] = await json("agent list")
    expect([others, callers.map(({ id }) => id)]).toEqual([[], Array(4).fill(agent.id)])
  })

  test("await finds an event under a burst, in lower case, and notices a deletion", async () => {
    const { json, start, key } = await freshProject()
    await json("issue create Watched")
    await json("issue create Noisy")
    const waiter = start(`await issue ${key}-1 --include-self --json`)
    await waiter.shows("stderr", /Waiting/)
    waiter.child.kill("SIGSTOP")
    await json(`issue move ${key}-1 in_review`)
    for (let n = 0; n < 450; n++) await json(`issue comment ${key}-2 noise`)
    waiter.child.kill("SIGCONT")
    expect((await waiter.done).json.new_value).toBe("in_review")

    const orphan = start(`await issue ${key}-1 --json`)
    await orphan.shows("stderr", /Waiting/)
    await json(`issue delete ${key}-1 --yes`)
    expect(await orphan.done).toMatchObject({ code: 1, stdout: "" })
  })

  test("its shortfalls are made up for on our side", async () => {
    const { json, run, key } = await freshProject()
    await json(["issue", "create", "ПРИВЕТ 100%", "--priority", "urgent"])
    await json(`issue create 100 --description ${key}-1`)
    const titles = async (words) => (await json(words)).map(({ title }) => title)
    for (const words of ["issue search привет", "issue search 100%", "issue list --sort priority --order asc -n 1"]) {
      expect(await titles(words)).toEqual(["ПРИВЕТ 100%"])
    }
    expect((await run(`issue create Orphan --blocked-by ${key}-99`)).code).toBe(1)
    expect((await run(["issue", "show", `${key}-1#x`])).code).toBe(1)
    await json(`issue block ${key}-2 ${key}-1`)
    expect(await titles("issue ready")).toEqual(["100"])
    expect((await run(`issue block ${key}-1 ${key}-2 --json`)).json.code).toBe("cycle")
    const codeOf = async (words) => (await run(`${words} --json`)).json.code
    expect(await codeOf(`issue update ${key}-2 --title Changed --blocked-by ${key}-2`)).toBe("self_relation")
    expect(await codeOf(`issue update ${key}-2 --parent ${key}-2`)).toBe("bad_parent")
    expect(await json(`activity --issue ${key}-2`)).toMatchObject([
      { issue_identifier: `${key}-2`, issue_title: "100" }
    ])
    expect(await run(`await issue ${key}-1 --type labeled`)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("needs a workgate server")
    })
  })
})
