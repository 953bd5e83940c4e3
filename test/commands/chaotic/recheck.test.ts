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
