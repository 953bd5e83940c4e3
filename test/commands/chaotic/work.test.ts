import { execFileSync } from "node:child_process"
import * as fs from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { describe, expect, it, vi } from "vitest"
import { openEmbedded } from "../../../src/services/chaotic/embedded.js"
import { builtPath } from "../../support/built.js"
import { asAgent, atTerminal, initialised } from "../../support/chaotic.js"
import { isRunning, pidIn } from "../../support/processes.js"

const lines = (text: string) => text.split("\n").filter(Boolean)
const outcomes = ({ stdout }) => lines(stdout).map((line) => JSON.parse(line))
const work = (flags: string, script: string) => ["work", "--json", ...flags.split(" "), "--", "sh", "-c", script]

/** For a script, which gets nothing from the test but what `work` passes on. */
const chaotic = `"${process.execPath}" "${builtPath("chaotic")}"`

/** Says its process id, and stays until it is stopped. */
const lingering = "echo pid $$; exec sleep 60"

const expectEnded = (pids) => vi.waitFor(() => expect(pids.filter(isRunning)).toEqual([]), { timeout: 30_000 })

const withIssues = async (...titles: Array<string>) => {
  const workspace = await initialised()
  for (const title of titles) await workspace.json(["issue", "create", title])
  return workspace
}

describe("chaotic issue next", () => {
  it("prints the claim, then null, and exits 124 from a wait that finds nothing", async () => {
    const { run, json } = await withIssues("One")
    expect(await json("issue next --fields identifier,status")).toEqual({ identifier: "APP-1", status: "in_progress" })
    expect(await run("issue next --json")).toMatchObject({ code: 0, stdout: "null\n" })
    expect(await run("issue next --wait --timeout 1 --json")).toMatchObject({ code: 124, stdout: "null\n" })
    expect((await run("issue next --resume")).stdout).toMatch(/^Resumed APP-1/)
  })

  it("is woken by another process", async () => {
    const { start, json } = await withIssues()
    const waiter = start("issue next --wait --json")
    await waiter.shows("stderr", /Waiting for work/)
    await json("issue create Late")
    expect((await waiter.done).json).toMatchObject({ title: "Late", status: "in_progress" })
  })
})

describe("chaotic work", () => {
  it("hands over the issue, and takes exit 0 only as a request for review", async () => {
    const { run, json, cwd } = await withIssues("$(touch pwned)", "Two")
    const result = await run(work("--once --type task", 'cat > stdin; echo "$CHAOTIC_ISSUE $CHAOTIC_AGENT"'))
    expect(outcomes(result)).toMatchObject([{ identifier: "APP-1", outcome: "in_review", exit_code: 0 }])
    expect(result.stderr).toContain("APP-1 | APP-1 app-worker-1")
    expect(JSON.parse(fs.readFileSync(join(cwd, "stdin"), "utf8"))).toMatchObject({
      title: "$(touch pwned)",
      comments: []
    })
    expect(fs.readdirSync(cwd)).toEqual(["stdin"])
    expect((await json("issue list --sort title --order asc")).map(({ status }) => status)).toEqual([
      "in_review",
      "backlog"
    ])
  })

  it("lets the command close the issue as the slot's own agent, without a person's key", async () => {
    const { run, json } = await withIssues("One")
    const { key } = await json("auth keys create mine", atTerminal)
    const script = `test -z "$CHAOTIC_API_KEY" && CHAOTIC_AGENT=auto ${chaotic} issue close $CHAOTIC_ISSUE`
    const result = await run(work("--once", script), { env: { CHAOTIC_API_KEY: key } })
    expect(outcomes(result)).toMatchObject([{ outcome: "done", agent: "app-worker-1" }])
  })

  it("is an agent that cannot lift a gate even where a person's key is saved", async () => {
    const { run, json } = await withIssues("One")
    await json(`auth set-key ${(await json("auth keys create mine", atTerminal)).key}`)
    await json("budget 5")
    const result = await run(work("--once", `${chaotic} budget 50`))
    expect(outcomes(result)).toMatchObject([{ outcome: "failed", agent: "app-worker-1" }])
    expect(result.stderr).toContain("Only a person")
  })

  it("leaves the command's flags to the command, even without --", async () => {
    const { run } = await withIssues("One")
    expect((await run("work --once echo --close --json")).stderr).toContain("APP-1 | --close --json")
  })

  it("comments on a failure, releases the issue and goes on to others", async () => {
    const { run, json } = await withIssues("Bad", "Good")
    const result = await run(work("--drain --close --jobs 2", "test $CHAOTIC_ISSUE = APP-2 || exit 7"))
    expect([
      result.code,
      outcomes(result)
        .map(({ outcome }) => outcome)
        .sort()
    ]).toEqual([1, ["done", "failed"]])
    expect(await json("issue show APP-1")).toMatchObject({
      status: "todo",
      assignee_id: null,
      comments: [{ content: expect.stringContaining("exited 7") }]
    })
  })

  it("stops at a command that cannot start, and holds nothing", async () => {
    const { run, json } = await withIssues("One", "Two")
    const { code, stderr } = await run("work -- no-such-program")
    expect([code, stderr]).toEqual([1, expect.stringContaining("Cannot start no-such-program")])
    expect(await json("issue ready")).toHaveLength(2)
  })

  it("gives each issue a worktree and a branch, and finds them again", async () => {
    const { run, cwd, json } = await withIssues("One")
    expect((await run(work("--once --worktree", "true"))).code).toBe(2)
    const git = (words) => execFileSync("git", words.split(" "), { cwd, stdio: "pipe" })
    git("init")
    git("-c user.name=a -c user.email=a@example.com commit --allow-empty -m first")
    const script = "git branch --show-current >> log; exit 1"
    await run(work("--once --worktree", script))
    await run(work("--once --worktree", script))
    expect(fs.readFileSync(`${cwd}.worktrees/APP-1/log`, "utf8")).toBe("work/APP-1\nwork/APP-1\n")
    fs.rmSync(`${cwd}.worktrees`, { recursive: true })
    await run(work("--once --worktree", `${chaotic} issue close $CHAOTIC_ISSUE`))
    expect((await json("issue show APP-1")).status).toBe("done")
  })

  it("closes an issue whose check passes, and releases one whose check fails, even with --close", async () => {
    const { run, json } = await withIssues("Good", "Bad")
    await json(["ritual", "create", "tests", "They pass", "--run", "grep -q APP-1 made"], atTerminal)
    const script = "echo $CHAOTIC_ISSUE > made"
    expect(outcomes(await run(work("--once", script)))).toMatchObject([{ outcome: "done" }])
    expect(outcomes(await run(work("--once --close", script)))).toMatchObject([
      { outcome: "failed", exit_code: 0, reason: "The check tests failed with exit 1." }
    ])
    expect((await json("issue show APP-2")).status).toBe("todo")
  })

  it("runs a check again that passed before the command's last change", async () => {
    const { run, json } = await withIssues("One")
    await json(["ritual", "create", "tests", "They pass", "--run", "test ! -e broken"], atTerminal)
    const script = `${chaotic} ritual verify tests --ticket APP-1 && touch broken`
    expect(outcomes(await run(work("--once", script)))).toMatchObject([{ outcome: "failed", exit_code: 0 }])
  })

  it("starts nothing while a check is not trusted here", async () => {
    const { run, json, store, root } = await withIssues("One")
    await json("ritual create tests Pass --run true", atTerminal)
    const elsewhere = { env: { CHAOTIC_STORE: store, CHAOTIC_HOME: join(root, "other") } }
    expect(await run(work("--once", "true"), elsewhere)).toMatchObject({ code: 1, stdout: "" })
    expect(await json("issue ready")).toHaveLength(1)
  })

  it("waits at a gate before the work, and leaves the issue in review at one after it", async () => {
    const { start, json } = await withIssues("One")
    await json("ritual create go May --trigger ticket_claim --mode gate", atTerminal)
    await json("ritual create ship May --trigger ticket_close --mode gate", atTerminal)
    const worker = start(work("--drain --close", "true"))
    await worker.shows("stderr", /ritual complete go/)
    await json("ritual complete go --ticket APP-1 --note Yes", atTerminal)
    expect(outcomes(await worker.done)).toMatchObject([
      { outcome: "in_review", reason: expect.stringContaining("ship") }
    ])
    await json("ritual complete ship --ticket APP-1 --note Yes", atTerminal)
    expect((await json("issue show APP-1")).status).toBe("done")
  })

  it("lets a command go on when a person lets its own close through", async () => {
    const { start, json } = await withIssues("One")
    await json("ritual create ship May --trigger ticket_close --mode gate", atTerminal)
    const wait = `${chaotic} await issue APP-1 --type intent_cleared --since 0`
    const worker = start(work("--once", `${chaotic} issue close APP-1; ${wait}; sleep 0.3`))
    await worker.shows("stderr", /Waiting for an event/)
    await json("ritual complete ship --ticket APP-1 --note Yes", atTerminal)
    expect(outcomes(await worker.done)).toMatchObject([{ outcome: "done", exit_code: 0 }])
  })

  it("keeps its lease alive while the command outlasts it", async () => {
    const { run } = await withIssues("One")
    expect(outcomes(await run(work("--once --lease 2", "sleep 2.5")))).toMatchObject([{ outcome: "in_review" }])
  })

  it("stops the command when a person takes the issue away", async () => {
    const { start, json } = await withIssues("One")
    const worker = start(work("--once", lingering))
    const [, pid] = await worker.shows("stderr", /pid (\d+)/)
    await json("issue wontfix APP-1", atTerminal)
    expect(outcomes(await worker.done)).toMatchObject([{ outcome: "lost", reason: "ada moved it to canceled." }])
    expect(isRunning(pid)).toBe(false)
  })

  it("on a signal, stops its children and releases their claims", async () => {
    const { start, json } = await withIssues("One", "Two")
    const worker = start(work("--jobs 2", lingering))
    const [, ...pids] = await worker.shows("stderr", /pid (\d+).*pid (\d+)/s)
    worker.child.kill("SIGTERM")
    expect((await worker.done).code).toBe(143)
    expect(pids.map(isRunning)).toEqual([false, false])
    expect(await json("issue ready")).toHaveLength(2)
  })

  it("loses no issue when a worker is killed", async () => {
    const { start } = await withIssues("One")
    const doomed = start(work("--lease 2", "echo started; while echo; do sleep 0.1; done"))
    await doomed.shows("stderr", /\| started/)
    const heir = start(work("--close", "true"), asAgent("heir"))
    await heir.shows("stderr", /Waiting for work/)
    doomed.child.kill("SIGKILL")
    await heir.shows("stdout", /"identifier":"APP-1".*"outcome":"done"/)
  })

  it("when it is killed, takes its command's children with it, even those that ignore SIGTERM", async () => {
    const { start, cwd } = await withIssues("One")
    const script = "trap '' TERM; sleep 300 & trap 'touch warned' TERM; echo pids $$ $!.; wait; wait"
    const doomed = start(work("--once", script))
    const [, ...pids] = await doomed.shows("stderr", /pids (\d+) (\d+)\./)
    doomed.child.kill("SIGKILL")
    await expectEnded(pids)
    expect(fs.existsSync(join(cwd, "warned"))).toBe(true)
  })

  it("when it is killed, takes a running check with it", async () => {
    const { start, json, cwd } = await withIssues("One")
    await json(["ritual", "create", "tests", "They pass", "--run", "echo $$ > pid; exec sleep 300"])
    const doomed = start(work("--once", "true"))
    const pid = await pidIn(join(cwd, "pid"))
    doomed.child.kill("SIGKILL")
    await expectEnded([pid])
  })

  it("drains 500 issues with 16 workers: each once, and none before its blockers", async () => {
    const { start, store, cwd, json } = await withIssues()
    // Later issues are more urgent than their blockers, so priority alone would get the order wrong.
    const blockersOf = (n) => (n <= 20 ? [] : [`APP-${n - 20}`, `APP-${1 + ((n * 7919) % (n - 20))}`])
    const numbers = Array.from({ length: 500 }, (_, index) => index + 1)
    await Effect.gen(function* () {
      const { call } = yield* openEmbedded({ path: store }, { asOwner: true, soleProject: true })
      for (const n of numbers) {
        yield* call("issues.create", { title: "t", priority: n > 250 ? "high" : "low", blocked_by: blockersOf(n) })
      }
    }).pipe(Effect.scoped, Effect.runPromise)

    const script = 'echo "start $CHAOTIC_ISSUE" >> log; echo "end $CHAOTIC_ISSUE" >> log'
    const workers = [..."abcd"].map((name) => start(work("--drain --close --jobs 4", script), asAgent(name)))
    expect((await Promise.all(workers.map(({ done }) => done))).map(({ code }) => code)).toEqual([0, 0, 0, 0])

    const log = lines(fs.readFileSync(join(cwd, "log"), "utf8"))
    expect(log.toSorted()).toEqual(numbers.flatMap((n) => [`start APP-${n}`, `end APP-${n}`]).sort())
    const early = numbers.filter((n) =>
      blockersOf(n).some((id) => log.indexOf(`end ${id}`) > log.indexOf(`start APP-${n}`))
    )
    expect(early).toEqual([])
    expect(await json("issue list --status done --limit 1000 --fields id")).toHaveLength(500)
  }, 600_000)
})
