import { spawn } from "node:child_process"
import { once } from "node:events"
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import { expect, it } from "vitest"
import { builtPath } from "../../support/built.js"
import { temporaryFolder } from "../../support/folders.js"
import { isRunning } from "../../support/processes.js"
import { withAgent } from "../../support/shwarm/agent.js"
import { Refusal, sha256 } from "../../support/shwarm/gate.js"
import { startLinkHost } from "../../support/shwarm/linkHost.js"

const host = await startLinkHost()
const asked = "run goal --as @myra/bot"
const unasked = `${asked} --yes --no-container --json`
const says = (text: string) => expect.stringContaining(text)

const inReview = async (command: string, links = [host.file("data")]) => {
  const agent = await withAgent("review", host.env)
  const marker = `${agent.home}/ran`
  agent.server.goal.check.runs = { command: command.replace("MARKER", marker) }
  const savedFile = (name: string) =>
    `${agent.tmp}/${readdirSync(agent.tmp).find((entry) => entry.startsWith("shwarm-report-"))}/${name}`
  return {
    ...agent,
    savedFile,
    hasRun: () => existsSync(marker),
    submission: agent.server.addSubmission("goal", { links })
  }
}

it("shows the plan, asks twice, posts a fail with exit 0, and cleans up", async () => {
  const script = "echo out; echo err >&2; echo again; exit 3 # \u200bhidden\n"
  const repo = host.repo({ "x/t.sh": script }, { hidden: true })
  const { shwarm, server, submission, tmp } = await inReview("cd x && A=1 sh -e ./t.sh", [
    { ...repo, path: "x", label: "../../up" }
  ])
  const result = await shwarm(`${asked} a remark --machine lab`, { columns: 200, answers: ["y", "yes"] })
  expect(result).toMatchObject({ code: 0, stdout: says("Posted a fail") })
  expect(result.stderr).toMatch(
    /repo-0\/x\/t\.sh.*\| echo out.*\\u\{200b\}hidden.*30m.*your saved key.*Run it\?.*out\nerr\nagain\n.*Post this/s
  )
  expect(server.posted()).toEqual([
    {
      as: "@myra/bot",
      kind: "check",
      slot: "run",
      on: submission.id,
      submission_hash: submission.hash,
      script_hash: sha256(script),
      exit: 3,
      log: "out\nerr\nagain\n",
      env: "lab",
      text: "a remark"
    }
  ])
  expect(readdirSync(tmp)).toEqual([])
})

it("gives the test a scrubbed environment, and hashes a command that names no script", async () => {
  const command = "env | cut -d= -f1 | sort; cat link-0 -"
  const { shwarm, server, tmp } = await inReview(command)
  await shwarm(`${unasked} --keep`)
  const [{ log, script_hash, env }] = server.posted()
  expect(log.split("\n").filter((name) => !/^(PWD|OLDPWD|SHLVL|_)$/.test(name))).toEqual([
    "HOME",
    "LANG",
    "PATH",
    "TMPDIR",
    "data"
  ])
  expect([script_hash, env]).toEqual([sha256(command), expect.stringMatching(/^\w+, \w+, \d+ cpus$/)])
  expect(readdirSync(`${tmp}/${readdirSync(tmp)[0]}/work`)).toEqual([".shwarm-run.sh", "link-0"])
})

it("runs nothing without a yes, and keeps a run that the user does not post", async () => {
  const { shwarm, server, hasRun, savedFile } = await inReview("touch MARKER")
  expect((await shwarm(asked, { columns: 80, answers: [""] })).code).toBe(1)
  expect(hasRun()).toBe(false)
  expect(await shwarm(asked, { columns: 80, answers: ["y", "n"] })).toMatchObject({
    code: 1,
    stderr: says(`--report ${savedFile("report.json")}`)
  })
  expect(server.posted()).toEqual([])
})

const repo = host.repo({ "t.sh": "true" })

it.each([
  ["a file's hash", { ...host.file("data"), sha256: "0".repeat(64) }],
  ["a commit", { ...repo, commit: "1".repeat(40) }],
  ["a commit that is an option", { ...repo, commit: "--orphan=x" }],
  ["a path", { ...repo, path: "missing" }],
  ["a path that leaves the repository", { ...repo, path: "../.shwarm-run.sh" }],
  ["an http address", { url: host.origin.replace("https", "http"), sha256: "0".repeat(64) }],
  ["a local repository", { ...repo, repo: "file:///nowhere" }]
])("stops with exit 4 before anything runs, at %s", async (_, link) => {
  const { shwarm, server, hasRun, tmp } = await inReview("touch MARKER", [link])
  expect(await shwarm(unasked)).toMatchObject({ code: 4, json: { error: "link_mismatch" } })
  expect([hasRun(), server.posted(), readdirSync(tmp)]).toEqual([false, [], []])
})

it.each([
  ["hash_mismatch", 4, ({ submission }) => Object.assign(submission, { text: "changed" })],
  ["not_permitted", 3, ({ key }) => Object.assign(key, { can_post_as: "@myra/other" })],
  ["not_permitted", 3, ({ key }) => key.grants.push({ node: "goal", perms: ["post"] })],
  ["shwarm_closed", 4, ({ server }) => Object.assign(server.goal, { locked_by: { path: "top", state: "closed" } })],
  ["bad_request", 2, ({ server }) => Object.assign(server.goal, { check: { author: true } })],
  ["bad_request", 2, ({ submission }) => Object.assign(submission, { status: "failed" })],
  ["own_work", 3, ({ submission }) => Object.assign(submission, { by: "@myra/other" })],
  ["not_permitted", 3, ({ server }) => Object.assign(server.goal, { author: "@myra" })],
  ["slot_taken", 4, ({ submission }) => submission.checks.push({ as: "@myra/other" })]
])("refuses with %s (%#) before it fetches", async (error, code, arrange) => {
  const agent = await inReview("touch MARKER")
  const fetched = host.requests.length
  arrange(agent)
  expect(await agent.shwarm(unasked)).toMatchObject({ code, json: { error } })
  expect([agent.hasRun(), host.requests.length]).toEqual([false, fetched])
})

it("lets a submitter rehearse", async () => {
  const { shwarm, server, submission } = await inReview("echo fine")
  submission.by = "@myra/bot"
  expect((await shwarm(`${unasked} --dry-run`)).json).toMatchObject({ exit: 0, log: "fine\n", on: submission.id })
  expect(server.posted()).toEqual([])
})

it("neither shows, posts nor saves a log that holds the key", async () => {
  const { shwarm, server, key, home, tmp } = await inReview("cat MARKER")
  writeFileSync(`${home}/ran`, `found ${Buffer.from(key.seed, "base64url").toString("hex")}\n`)
  const result = await shwarm(unasked)
  expect(result).toMatchObject({ code: 1, json: { error: "key_in_log" }, stderr: says("found [redacted]") })
  expect([server.posted(), readdirSync(tmp)]).toEqual([[], []])
})

it.each(["head -c 60000 /dev/zero", "yes | head -c 70000"])(
  "links the log of `%s`, once it is served unchanged",
  async (command) => {
    const { shwarm, server, savedFile } = await inReview(command)
    expect(await shwarm(unasked)).toMatchObject({ code: 1, json: { error: "log_needs_link" } })
    const report = `run --report ${savedFile("report.json")} --json --log-url`
    expect((await shwarm(`${report} ${host.file("other").url}`)).code).toBe(4)
    const log = host.file(readFileSync(savedFile("run.log")))
    expect((await shwarm(`${report} ${log.url}`)).code).toBe(0)
    expect(server.posted()).toMatchObject([{ log }])
  }
)

it("keeps a run that the server refuses, and cannot post it twice", async () => {
  const { shwarm, server, submission, savedFile } = await inReview("true")
  server.control.faults.push(new Refusal(403, "not_established"))
  expect(await shwarm(unasked)).toMatchObject({ code: 3, stderr: says("shwarm run --report") })
  const report = `run --report ${savedFile("report.json")} --json`
  expect((await shwarm(`${report} --server ${host.origin}`)).code).toBe(2)
  const [first, second] = [await shwarm(report), await shwarm(report)]
  expect([first.code, second.json, submission.checks.length]).toEqual([0, first.json, 1])
})

it("keeps a run when a success is not the API's", async () => {
  const { shwarm, server, savedFile } = await inReview("true")
  server.control.faults.push("page")
  expect(await shwarm(unasked)).toMatchObject({ code: 1, json: { error: "unexpected_answer" } })
  expect((await shwarm(`run --report ${savedFile("report.json")}`)).stdout).toContain("Posted a pass")
})

it("does not offer to post a rehearsal that has no name", async () => {
  const { shwarm, savedFile } = await inReview("head -c 70000 /dev/zero")
  const { stderr } = await shwarm("run goal --yes --no-container --dry-run")
  expect(stderr).toContain(savedFile("run.log"))
  expect(stderr).not.toContain("--report")
})

// This is util-linux's `script`, which gives a command a real terminal.
it.runIf(process.platform === "linux")("still asks after a remark was typed up to Ctrl-D", async () => {
  const { env, home, server } = await inReview("true")
  const line = `"${process.execPath}" "${builtPath("shwarm")}" ${asked} -`
  const terminal = spawn("script", ["-qec", line, "/dev/null"], { cwd: home, env })
  terminal.stdout.on("data", (text) => text.includes("[y/N]") && terminal.stdin.write("y\n"))
  terminal.stdin.write("typed\n\u0004")
  expect((await once(terminal, "close"))[0]).toBe(0)
  expect(server.posted()).toMatchObject([{ text: "typed" }])
})

it("never posts an engine's failure", async () => {
  const { shwarm, server } = await inReview("true")
  const bin = temporaryFolder()
  const inContainer = (engine) =>
    shwarm(`${asked} --yes --container nope --engine ${engine} --json`, { env: { PATH: bin } })
  writeFileSync(`${bin}/podman`, "#!/bin/sh\necho 'Error: no such image' >&2; exit 125", { mode: 0o755 })
  expect(await inContainer("podman")).toMatchObject({
    code: 2,
    json: { error: "run_failed", message: says("no such image") },
    stderr: says("@sha256:")
  })
  expect(await inContainer("docker")).toMatchObject({
    code: 2,
    json: { error: "run_failed", message: says("not found") }
  })
  expect(server.posted()).toEqual([])
})

it("ends every child on Ctrl-C, and posts nothing", async () => {
  const { start, server, tmp } = await inReview("trap '' TERM INT; sleep 999 & echo pid=$!; wait")
  const run = start(unasked)
  const [, pid] = await run.shows("stderr", /pid=(\d+)\n/)
  run.child.kill("SIGINT")
  expect(await run.done).toMatchObject({ code: 1, json: { error: "interrupted" } })
  expect([isRunning(pid), server.posted(), readdirSync(tmp)]).toEqual([false, [], []])
})

it("stops at the first Ctrl-C while a link stalls", async () => {
  let interrupt: () => void
  const { start, tmp } = await inReview("true", [{ url: host.route(() => interrupt()), sha256: "0".repeat(64) }])
  const run = start(unasked)
  interrupt = () => run.child.kill("SIGINT")
  expect((await run.done).json.error).toBe("interrupted")
  expect(readdirSync(tmp)).toEqual([])
})

it("finds an old claim, checks its pins, and links a log that a reply cannot hold", async () => {
  const { shwarm, server, tmp } = await withAgent("status")
  const claim = (link) => server.addPost("goal", { text: "done", claim: "passed", links: [link] }).id
  const [good, wrong, peer] = [
    claim(host.file("```\n")),
    claim({ ...host.file("a"), sha256: "0".repeat(64) }),
    claim({ ipfs: "ipfs://cid" })
  ]
  const plain = server.addPost("goal", { text: "hello" }).id
  const run = (id, command, ...more) => shwarm([...unasked.split(" "), "--claim", id, "--command", command, ...more])
  for (const [id, code] of [
    [wrong, 4],
    [peer, 4],
    [plain, 2],
    ["p_missing0", 2]
  ])
    expect((await run(id, "true")).code).toBe(code)

  await run(good, "cat link-0")
  const log = host.file("y\n".repeat(15_000))
  await run(good, "yes | head -c 30000", "--log-url", log.url)
  expect(server.posted()).toMatchObject([
    { reply_to: good, text: says("````\n```\n````") },
    { reply_to: good, links: [log] }
  ])
  expect(readdirSync(tmp)).toEqual([])
})
