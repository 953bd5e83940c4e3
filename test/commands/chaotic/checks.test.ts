import { execFileSync } from "node:child_process"
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { asAgent, atTerminal, initialised } from "../../support/chaotic.js"
import { makeRepository } from "../../support/git.js"
import { launchMcp } from "../../support/mcp.js"

/** A git checkout with the issue APP-1, which must pass the command before it closes. */
const checked = async (command: string, ...flags: Array<string>) => {
  const workspace = await initialised()
  makeRepository(workspace.cwd)
  await workspace.json(["ritual", "create", "tests", "They pass", "--run", command, ...flags])
  await workspace.json("issue create One")
  const forget = () => rmSync(join(workspace.home, "trusted"), { recursive: true })
  return {
    ...workspace,
    forget,
    head: String(execFileSync("git", ["rev-parse", "HEAD"], { cwd: workspace.cwd })).trim()
  }
}

describe("a checked ritual", () => {
  it("is run by close at the top of the checkout, which shows the log's tail until it passes", async () => {
    const { run, json, cwd, head } = await checked("seq 100; test -f fixed")
    mkdirSync(join(cwd, "deep"))
    for (const caller of [{}, atTerminal]) {
      const { code, stderr } = await run("issue close APP-1", caller)
      expect([code, stderr]).toEqual([1, expect.stringMatching(/failed with exit 1.*\n71\n[\d\n]*\n100\n/)])
    }
    writeFileSync(join(cwd, "fixed"), "")
    expect((await json("issue close APP-1", { cwd: join(cwd, "deep") })).status).toBe("done")
    expect(await json("ritual runs tests --ticket APP-1")).toMatchObject([
      { exit_code: 0, git_commit: head, dirty: true, user_name: "app" },
      { exit_code: 1, git_commit: head, dirty: false, user_name: "ada" },
      { exit_code: 1 }
    ])
  })

  it("keeps every tool of an MCP client from reaching done while it fails", async () => {
    const { json, cwd, home } = await checked("false")
    const { call } = await launchMcp("chaotic", ["mcp"], { cwd, env: { CHAOTIC_HOME: home } })
    const [issue, attest] = [{ identifier: "APP-1" }, { tests: "They pass." }]
    for (const [tool, args, code] of [
      ["issue_close", issue, "ticket_rituals_pending"],
      ["issue_close", { ...issue, attest }, "run_required"],
      ["issue_update", { ...issue, status: "done" }, "ticket_rituals_pending"],
      ["issue_update", { ...issue, status: "done", attest }, "run_required"],
      ["issue_create", { title: "Done", status: "done" }, "ticket_rituals_pending"],
      ["ritual_attest", { ...issue, ritual: "tests", note: "They pass." }, "run_required"]
    ] as const) {
      expect((await call(tool, args)).json.code, tool).toBe(code)
    }
    expect(await json("issue list --status done")).toEqual([])
  })

  it("cannot be passed by an agent's importing an edited export", async () => {
    const { run, json, cwd } = await checked("false")
    // An import changes only what has not been edited here since an earlier one.
    await json("export -o whole.jsonl")
    await json("import whole.jsonl")
    const edited = (await run("export")).stdout.replace('"status":"backlog"', '"status":"done"')
    expect(edited).toContain('"status":"done"')
    writeFileSync(join(cwd, "edited.jsonl"), edited)
    expect((await run("import edited.jsonl --json")).json.code).toBe("person_required")
    expect(await json("issue list --status done")).toEqual([])
  })

  it("does not stop a script importing finished work as history", async () => {
    const { json, cwd } = await checked("false")
    writeFileSync(
      join(cwd, "old.jsonl"),
      JSON.stringify({ id: "bd-1", title: "Old", status: "closed", priority: 2, issue_type: "task" })
    )
    expect([(await json("import old.jsonl")).created, (await json("import old.jsonl")).unchanged]).toEqual([1, 1])
    expect(await json("issue list --status done")).toMatchObject([{ title: "Old" }])
  })

  it("runs only once trusted here, which --yes does not do", async () => {
    const { run, json, cwd, forget } = await checked("touch ran")
    const verify = "ritual verify tests --ticket APP-1"
    forget()
    expect((await run(`${verify} --yes --json`)).json.code).toBe("untrusted_command")
    expect((await run("issue close APP-1 --yes", { ...atTerminal, answers: ["n"] })).stderr).toContain("touch ran")
    expect(existsSync(join(cwd, "ran"))).toBe(false)
    expect((await run(verify, { ...atTerminal, answers: ["y"] })).code).toBe(0)
    await json(verify)
    forget()
    await json("ritual trust tests")
    await json(verify)
  })

  it("is not trusted by being imported", async () => {
    const { json, cwd } = await checked("touch ran")
    await json("export -o project.jsonl")
    const other = await initialised()
    await other.json(["import", join(cwd, "project.jsonl")], atTerminal)
    expect((await other.run("issue close APP-1 --yes --json")).json.code).toBe("untrusted_command")
  })

  it("does not extend trust to a command that someone else set", async () => {
    const { run, json, forget } = await checked("true", "--container", "image")
    forget()
    await json(["ritual", "update", "tests", "--container", ""], atTerminal)
    expect((await run("issue close APP-1 --json")).json.code).toBe("untrusted_command")
    await json("ritual update tests --run :", atTerminal)
    await json("issue close APP-1")
  })

  it("gets the caller's environment less credentials, and keeps no log that holds one", async () => {
    const { json, run, cwd } = await checked('echo "$FLAVOUR:$CHAOTIC_API_KEY"; cat secret 2>/dev/null')
    const { key } = await json("auth keys create test", atTerminal)
    const verify = () =>
      run("ritual verify tests --ticket APP-1 --json", { env: { FLAVOUR: "mint", CHAOTIC_API_KEY: key } })
    expect(await verify()).toMatchObject({ code: 1, json: { log: "mint:\n" } })
    writeFileSync(join(cwd, "secret"), key)
    expect(await verify()).toMatchObject({ code: 0, json: { log: null } })
  })

  it("waits for passes by others, the last of which closes the issue", async () => {
    const { run, json } = await checked("true", "--runs", "1")
    const refused = await run("issue close APP-1", asAgent("author"))
    expect([refused.code, refused.stderr]).toEqual([1, expect.stringMatching(/1 more run.*\n.*await issue APP-1/)])
    expect((await json("ritual verify tests --ticket APP-1", asAgent("reviewer"))).outcome.status).toBe("done")
  })

  it("fails at the time limit", async () => {
    const { run } = await checked("sleep 30")
    expect((await run("ritual verify tests --ticket APP-1 --timeout 1 --json")).json.exit_code).toBe(124)
  })
})
