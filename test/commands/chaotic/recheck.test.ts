import { execFileSync } from "node:child_process"
import { rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { asAgent, atTerminal, initialised } from "../../support/chaotic.js"
import { makeRepository } from "../../support/git.js"
import { launchMcp } from "../../support/mcp.js"

/** A git checkout in which the check of APP-1 has passed, and would fail if the file `broken` were there. */
const passedOnce = async () => {
  const workspace = await initialised()
  makeRepository(workspace.cwd)
  await workspace.json(["ritual", "create", "tests", "They pass", "--run", "test ! -e broken"])
  await workspace.json("issue create One")
  await workspace.json("ritual verify tests --ticket APP-1")
  const exitCodes = async () => (await workspace.json("ritual runs tests")).map(({ exit_code }) => exit_code)
  return { ...workspace, exitCodes, broken: join(workspace.cwd, "broken") }
}

describe("closing an issue whose check passed earlier", () => {
  it("runs nothing on the same clean commit", async () => {
    const { json, exitCodes } = await passedOnce()
    expect((await json("issue close APP-1")).status).toBe("done")
    expect(await exitCodes()).toEqual([0])
  })

  const closings = ["issue close APP-1", "issue move APP-1 done", "issue update APP-1 --status done --title Two"]

  it.each(closings)("runs it again after an edit: %s", async (close) => {
    const { run, json, broken, exitCodes } = await passedOnce()
    writeFileSync(broken, "")
    expect((await run(`${close} --json`)).json.code).toBe("check_failed")
    rmSync(broken)
    expect((await json(close)).status).toBe("done")
    expect(await exitCodes()).toEqual([0, 1, 0])
  })

  it("runs it again after a commit, for a holder who took the issue over", async () => {
    const { run, json, cwd, broken } = await passedOnce()
    await json("issue start APP-1", asAgent("second"))
    writeFileSync(broken, "")
    execFileSync("sh", ["-c", "git add . && git -c user.name=a -c user.email=a@example.com commit -qm Break"], { cwd })
    expect((await run("issue close APP-1 --json", asAgent("second"))).json.code).toBe("check_failed")
  })

  it("keeps an update's other changes when its check sets off the close", async () => {
    const { json } = await passedOnce()
    await json("issue create Other")
    expect(await json("issue update APP-2 --status done --title New")).toMatchObject({ status: "done", title: "New" })
  })

  it("is refused over MCP, which runs no command, until the code is again what passed", async () => {
    const { cwd, home, broken, exitCodes } = await passedOnce()
    const { call } = await launchMcp("chaotic", ["mcp"], { cwd, env: { CHAOTIC_HOME: home, PATH: process.env.PATH } })
    const closeBy = async (tool, args?) => (await call(tool, { identifier: "APP-1", ...args })).json
    writeFileSync(broken, "")
    expect((await closeBy("issue_close")).code).toBe("checks_passed_earlier")
    expect((await closeBy("issue_update", { status: "done" })).hint).toBe("Run: chaotic issue close APP-1")
    rmSync(broken)
    expect((await closeBy("issue_close")).status).toBe("done")
    expect(await exitCodes()).toEqual([0])
  })

  it("does not judge the work by the checkout of a reviewer who never ran it", async () => {
    const { json, broken } = await passedOnce()
    writeFileSync(broken, "")
    expect((await json("issue close APP-1", atTerminal)).status).toBe("done")
  })
})

describe("a close that waits on another ritual", () => {
  const waitingOn = async (...rituals: Array<Array<string>>) => {
    const workspace = await passedOnce()
    for (const [name, ...flags] of rituals) {
      await workspace.json(["ritual", "create", name, "Do it", "--trigger", "ticket_close", ...flags])
    }
    expect((await workspace.run("issue close APP-1")).code).toBe(1)
    return { ...workspace, status: async () => (await workspace.json("issue show APP-1")).status }
  }
  const gate = ["sign-off", "--mode", "gate"]
  const signOff = "ritual complete sign-off --ticket APP-1 --note Fine"

  const lastSteps = ["ritual attest docs --ticket APP-1 --note Written", "issue update APP-1 --attest docs:Written"]

  it.each(lastSteps)("has its outdated check run again by the last step: %s", async (step) => {
    const { run, json, broken, exitCodes, status } = await waitingOn(["docs"])
    writeFileSync(broken, "")
    expect((await run(`${step} --json`)).json.code).toBe("check_failed")
    rmSync(broken)
    await json("ritual verify tests --ticket APP-1")
    await json(step)
    expect([await status(), await exitCodes()]).toEqual(["done", [0, 1, 0]])
  })

  it("has it run once, by the last step before a person's", async () => {
    const { json, cwd, exitCodes, status } = await waitingOn(["docs"], ["news"], gate)
    writeFileSync(join(cwd, "edited"), "")
    await json("ritual attest docs --ticket APP-1 --note Written")
    expect(await exitCodes()).toEqual([0])
    await json("ritual attest news --ticket APP-1 --note Written")
    await json(signOff, atTerminal)
    expect([await status(), await exitCodes()]).toEqual(["done", [0, 0]])
  })

  it("does not fire when the fix for one check breaks another", async () => {
    const { run, json, broken } = await passedOnce()
    await json(["ritual", "create", "lint", "It passes", "--run", "test -e broken"])
    await json("issue create Two")
    expect((await run("issue close APP-2")).stderr).toContain("The check lint failed")
    writeFileSync(broken, "")
    expect((await run("ritual verify lint --ticket APP-2")).stderr).toContain("The check tests failed")
    expect((await json("issue show APP-2")).status).toBe("backlog")
  })

  it("is not set off over MCP on other code than passed", async () => {
    const { cwd, home, broken, status } = await waitingOn(["docs"])
    const { call } = await launchMcp("chaotic", ["mcp"], { cwd, env: { CHAOTIC_HOME: home, PATH: process.env.PATH } })
    const attest = () => call("ritual_attest", { ritual: "docs", identifier: "APP-1", note: "Written" })
    writeFileSync(broken, "")
    expect((await attest()).json.code).toBe("checks_passed_earlier")
    rmSync(broken)
    await attest()
    expect(await status()).toBe("done")
  })

  it("shows the approver the commit of the last pass", async () => {
    const { run, cwd } = await waitingOn(gate)
    makeRepository(cwd)
    await run("issue close APP-1")
    const commit = execFileSync("git", ["rev-parse", "--short=12", "HEAD"], { cwd, encoding: "utf8" }).trim()
    expect((await run("status", atTerminal)).stdout).toContain(`APP-1: tests passed on ${commit}`)
    expect((await run("issue rituals APP-1", atTerminal)).stdout).toContain(`Passed on ${commit}`)
  })
})
