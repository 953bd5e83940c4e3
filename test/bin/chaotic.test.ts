import { execFileSync, spawnSync } from "node:child_process"
import { once } from "node:events"
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, test } from "vitest"
import { builtPath } from "../support/built.js"
import { asAgent, initialised, makeWorkspace } from "../support/chaotic.js"
import { makeRepository } from "../support/git.js"
import { isRunning, pidIn } from "../support/processes.js"

const sixteen = Array.from({ length: 16 }, (_, n) => n + 1)

describe("16 processes at once", () => {
  const expectOneWinner = (results) => {
    expect(results.map(({ code }) => code).sort()).toEqual([0, ...Array(15).fill(1)])
    expect(results.filter(({ json }) => json.code === "already_claimed")).toHaveLength(15)
  }

  test("named agents claim one issue", async () => {
    const { json, start } = await initialised()
    await json("issue create Prize")
    expectOneWinner(await Promise.all(sixteen.map((n) => start("issue start APP-1 --json", asAgent(`bot-${n}`)).done)))
  })

  test("worktrees of one name, with nothing set, claim one issue", async () => {
    const { json, start, cwd, root } = await initialised()
    makeRepository(cwd)
    await json("issue create Prize")
    const worktrees = sixteen.map((n) => join(root, `${n}/app`))
    for (const worktree of worktrees) execFileSync("git", ["worktree", "add", "-q", "--detach", worktree], { cwd })
    expectOneWinner(await Promise.all(worktrees.map((cwd) => start("issue start APP-1 --json", { cwd }).done)))
  })

  test("set up one folder without naming a key, and get one project", async () => {
    const { json, start } = makeWorkspace()
    const results = await Promise.all(sixteen.map(() => start("init --json").done))
    expect(results.filter(({ json }) => json.created)).toHaveLength(1)
    expect(await json("project list")).toHaveLength(1)
  })

  test("set up one store and write to it, losing nothing", async () => {
    const { json, start } = makeWorkspace()
    const work = async (n: number) => [
      await start("init --key APP").done,
      await start(`issue create issue-${n}`).done,
      await start(`issue comment APP-1 comment-${n}`).done
    ]
    const results = (await Promise.all(sixteen.map(work))).flat()
    expect(results.filter(({ code, stderr }) => code !== 0 || stderr !== "")).toEqual([])
    expect((await json("issue list --order asc")).map(({ number }) => number).sort((a, b) => a - b)).toEqual(sixteen)
    expect((await json("issue show APP-1")).comments).toHaveLength(16)
    expect(await json("project list")).toHaveLength(1)
  })
})

describe.each(["embedded", "remote"])("await, %s", (backing) => {
  const setUp = async () => {
    const workspace = await initialised()
    await workspace.json("issue create Work")
    const env = { CHAOTIC_AGENT: "bot" }
    if (backing === "remote") {
      const { key } = await workspace.json("auth keys create test")
      Object.assign(env, { CHAOTIC_API_URL: `${(await workspace.serve()).url}/api`, CHAOTIC_API_KEY: key })
    }
    const start = (words) => workspace.start(words, { env })
    const park = async (...flags: Array<string>) => {
      const waiter = start(["await", "issue", "APP-1", "--json", ...flags])
      await waiter.shows("stderr", /Waiting/)
      return waiter
    }
    return { ...workspace, start, park }
  }

  test("is woken by another process, and by a lease's end", async () => {
    const { park, json, start } = await setUp()
    const waiter = await park("--until", "grep -q second")
    await json("issue comment APP-1 first")
    await json("issue comment APP-1 second")
    expect((await waiter.done).json.new_value).toBe("second")
    const leaseWaiter = await park()
    await start("issue start APP-1 --lease 1s").done
    expect((await leaseWaiter.done).json.activity_type).toBe("lease_expired")
  })

  test("exits 1, 2 and 124", async () => {
    const { start } = await setUp()
    const ends = async (words: string) => {
      const { code, stdout } = await start(`await ${words} --json`).done
      return [code, stdout && JSON.parse(stdout).code]
    }
    const lines = ["issue APP-9", "issue nonsense", "issue APP-1 --type nope", "issue APP-1 --timeout 1"]
    expect(await Promise.all(lines.map(ends))).toEqual([
      [1, ""],
      [2, "usage"],
      [2, "usage"],
      [124, ""]
    ])
  })

  test.each([
    ["SIGINT", 130],
    ["SIGTERM", 143]
  ])("on %s exits %i and leaves no child", async (signal, code) => {
    const { park, json, cwd } = await setUp()
    const waiter = await park("--until", "sleep 999 & echo $! > pid; wait")
    await json("issue comment APP-1 go")
    const pid = await pidIn(join(cwd, "pid"))
    waiter.child.kill(signal)
    expect(await waiter.done).toMatchObject({ code, stdout: "" })
    expect(isRunning(pid)).toBe(false)
  })
})

test("a reader that leaves early ends it quietly, and a slow one gets everything", async () => {
  const { json, cwd, home } = await initialised()
  await json("issue create Big --description -", { stdin: "line\n".repeat(200_000) })
  const piped = (pipeline: string) =>
    spawnSync(
      "bash",
      ["-o", "pipefail", "-c", `"$0" "$1" issue show APP-1 ${pipeline}`, process.execPath, builtPath("chaotic")],
      {
        cwd,
        env: { PATH: process.env.PATH, HOME: cwd, CHAOTIC_HOME: home },
        encoding: "utf8",
        maxBuffer: 1e7
      }
    )
  expect(piped("| head -n 1")).toMatchObject({ status: 0, stdout: "APP-1 Big\n", stderr: "" })
  expect(piped("--json | head -n 1")).toMatchObject({ status: 0, stdout: "{\n", stderr: "" })
  expect(JSON.parse(piped("--json | (sleep 1; cat)").stdout).description).toHaveLength(1_000_000)
})

test("a signal ends it while its reader has stalled", async () => {
  const { json, start } = await initialised()
  await json("issue create Big --description -", { stdin: "line\n".repeat(900_000) })
  const { child, shows } = start("issue show APP-1 --json")
  child.stdout.once("data", () => child.stdout.pause())
  await shows("stdout", /^\{/)
  child.kill("SIGTERM")
  expect(await once(child, "exit")).toEqual([143, null])
})

test("a working directory that was deleted is an ordinary error", () => {
  const { cwd, root, home } = makeWorkspace()
  const script = 'rmdir "$PWD" && exec "$0" "$1" issue list --json'
  const env = { PATH: process.env.PATH, HOME: root, CHAOTIC_HOME: home }
  const { status, stdout } = spawnSync("sh", ["-c", script, process.execPath, builtPath("chaotic")], { cwd, env })
  expect([status, JSON.parse(`${stdout}`).code]).toEqual([1, "file_error"])
})

test("the code cache is private, and harmless when damaged or unwritable", async () => {
  const { start, root } = makeWorkspace()
  const cache = join(root, "cache")
  const version = async (XDG_CACHE_HOME = cache) =>
    (await start("--version --json", { env: { XDG_CACHE_HOME } }).done).json
  const expected = await version()
  const file = join(
    cache,
    readdirSync(cache, { recursive: true }).find((name) => name.endsWith(".cache"))
  )
  expect(statSync(file).mode & 0o777).toBe(0o600)
  const intact = readFileSync(file)
  for (const damaged of [Buffer.from(intact).fill(7, 5000, 90_000), intact.subarray(0, 9999), Buffer.alloc(0)]) {
    writeFileSync(file, damaged)
    expect(await version()).toEqual(expected)
    expect(statSync(file).size).toBeGreaterThan(100_000)
  }
  expect(await version(file)).toEqual(expected)
})
