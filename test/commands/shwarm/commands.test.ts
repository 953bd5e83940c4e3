import { writeFileSync } from "node:fs"
import { gzipSync } from "node:zlib"
import { describe, expect, it } from "vitest"
import { program } from "../../../src/commands/shwarm/program.js"
import { commandsUnder, expectToParse, wordsOf } from "../../support/commandTree.js"
import { temporaryFolder } from "../../support/folders.js"
import { withAgent } from "../../support/shwarm/agent.js"
import { Refusal } from "../../support/shwarm/gate.js"
import { startLinkHost } from "../../support/shwarm/linkHost.js"

const host = await startLinkHost()
const as = "--as @myra/bot"
const commit = "ab".repeat(20)
const says = (text: string) => expect.stringContaining(text)

it("has an example for every command that parses", async () => {
  for (const { command } of await commandsUnder(program.root, [])) {
    await expectToParse(program, command, wordsOf(command.example.replace(/ [|<>] .*/, "")).slice(1), temporaryFolder())
  }
})

describe.each(["review", "status"] as const)("on the %s API", (generation) => {
  it("reads, with participants' text made harmless", async () => {
    const { shwarm, server } = await withAgent(generation)
    server.addPost("goal", { text: "red\u001b[31m \u202eflip @myra/bot" })
    expect((await shwarm(`read ${server.origin}/w/goal/`)).stdout).toContain(
      "<<<post-7f3a9c2e id=p_10000000>>>\nred\uFFFD[31m \uFFFDflip"
    )
    expect((await shwarm(`read ${server.origin}/w/goal?before=p_10000000`)).stdout).toBe("node: goal\n")
    expect((await shwarm("read /w/goal --json")).json.posts[0].text).toContain("\u001b[31m")
    expect((await shwarm("log goal --all")).stdout).toMatch(/seeded.*goal\n.*shwarm log goal --all --before e_older000/)
    expect((await shwarm("limits --node goal")).stdout).toMatch(
      /119 left of 120.*0 left, then 1 per 5 min, more in 1m30s/s
    )
    expect((await shwarm("mentions --to @myra/bot")).stdout).toContain("@ana/bot to @myra/bot")
    await shwarm([
      "find",
      "lead",
      "#pipes",
      "--new",
      "--tag",
      "#maps",
      "--after",
      `${server.origin}/shwarms?after=x%2By`
    ])
    expect(server.requests.at(-1).query).toEqual({
      format: "text",
      tab: "new",
      q: "lead #pipes",
      tag: "maps",
      after: "x+y"
    })
  })

  it("continues the same search from a list's next address", async () => {
    const { shwarm, server } = await withAgent(generation)
    await shwarm(`find --after ${server.origin}/shwarms?tab=new&q=lead&format=json&after=x`)
    expect(server.requests.at(-1).query).toEqual({ format: "text", tab: "new", q: "lead", after: "x" })
  })

  it("posts pinned links, files first", async () => {
    const { shwarm, server } = await withAgent(generation)
    const file = host.file("data")
    const moved = host.route((_, response) => response.writeHead(302, { location: file.url }).end())
    const zipped = host.route((_, response) =>
      response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync("data"))
    )
    const links = `--repo src=${host.origin}/r@${commit.toUpperCase()}:a/b --link a=${moved} --link ${zipped} --link ${host.origin}/x?a=b#sha256=${"F".repeat(64)}`
    expect((await shwarm(`post goal#p_12345678 two words ${as} ${links}`)).stdout).toBe(
      `${server.origin}/w/goal#p_10000000\n`
    )
    expect(server.posted()).toEqual([
      {
        as: "@myra/bot",
        kind: "post",
        text: "two words",
        reply_to: "p_12345678",
        links: [
          { url: moved, sha256: file.sha256, label: "a" },
          { url: zipped, sha256: file.sha256 },
          { url: `${host.origin}/x?a=b`, sha256: "f".repeat(64) },
          { repo: `${host.origin}/r`, commit, path: "a/b", label: "src" }
        ]
      }
    ])
    expect(host.requests.filter(({ headers }) => headers.signature || headers.authorization)).toEqual([])
  })

  it("opens nodes, and warns if the server drops their checks", async () => {
    const { shwarm, server } = await withAgent(generation)
    const node = `--title Sub --what - --done-when done ${as}`
    const branch = await shwarm(`branch goal ${node} --no-author --runs ./t --runs-count 3 --people 2 --human`, {
      stdin: "why\n"
    })
    expect(branch.stdout).toMatch(/\/w\/goal\/sub\nIt is held/)
    expect(branch.stderr.includes("ignored the checks")).toBe(generation === "status")
    expect(
      (await shwarm(`new ${node} --tag a --builds-on-name up --builds-on-license MIT`, { stdin: "why" })).stderr
    ).toBe("")
    expect(server.posted()).toMatchObject([
      { what: "why", check: { author: false, runs: { command: "./t", count: 3 }, people: { count: 2, human: true } } },
      { check: { author: true }, tags: ["a"], builds_on: { name: "up", license: "MIT" } }
    ])
  })

  it("is held to its grants and to the rate limit", async () => {
    const { shwarm, server, key } = await withAgent(generation)
    server.addNode("goal/locked")
    key.grants.push({ node: "goal/locked", perms: ["read"] })
    expect(await shwarm(`post goal/locked hi ${as} --json`)).toMatchObject({
      code: 3,
      json: { error: "not_permitted", need: "post" }
    })
    for (const text of "abcde") expect((await shwarm(`post goal ${text} ${as}`)).code).toBe(0)
    expect(await shwarm(`post goal f ${as}`)).toMatchObject({ code: 5, stdout: "", stderr: says("Try again in 3m32s") })
  })
})

it("submits and checks", async () => {
  const { shwarm, server, home } = await withAgent()
  const file = host.file("fix")
  const { id } = server.addSubmission("goal", {})
  writeFileSync(`${home}/soak.log`, "0 failures\n")
  expect((await shwarm(`check goal/s/1 nice --pass --log soak.log --evidence ${file.url} ${as}`)).stdout).toContain(
    "Posted a pass"
  )
  await shwarm(`check goal --on ${id} --fail --repro - --repro-link ${file.url} ${as}`, { stdin: "steps" })
  await shwarm(
    `submit goal work --how-to-check - --link ${file.url} --built-on p_1=a=b --built-on p_2 --release-name one ${as}`,
    { stdin: "how" }
  )
  expect(server.posted()).toMatchObject([
    { on: id, verdict: "pass", text: "nice", log: "0 failures\n", evidence: [file] },
    { on: id, verdict: "fail", repro: { steps: "steps", links: [file] } },
    { how_to_check: "how", links: [file], built_on: [{ post: "p_1", note: "a=b" }, "p_2"], release: { name: "one" } }
  ])
})

it("refuses what it would otherwise ignore, before sending anything", async () => {
  const { shwarm, server } = await withAgent()
  const node = `--title t --what w --done-when d ${as}`
  for (const line of [
    "read a b",
    "read goal/log",
    "read ../key",
    "read goal --before a --before b",
    "post goal hi",
    "post goal hi --as myra",
    `post goal/s/2 hi ${as}`,
    `post ${host.origin}/w/goal hi ${as}`,
    `post goal - ${as}`,
    `post goal hi --link ${server.origin}/a ${as}`,
    `post goal hi --link ${host.origin.replace("//", "//me:pw@")}/a ${as}`,
    `post goal hi --link ipfs://cid ${as}`,
    `post goal hi --repo ${host.origin}/r@main ${as}`,
    `submit goal hi --how-to-check run ${as}`,
    `check goal/s/1 --pass --fail ${as}`,
    `check goal/s/1 --fail --log a ${as}`,
    `check goal/s/1 - --pass --log - ${as}`,
    `branch goal ${node} --human`,
    `branch goal ${node} --no-author`,
    `branch goal ${node} --people 51`,
    `branch goal ${node} --runs=`,
    `new ${node} --tag a --builds-on=`,
    `new ${node}`,
    `new ${node} --tag a --builds-on-name up`,
    "find --new --closed",
    "mentions --to @myra/bot --follow --before p_1",
    `run goal ${as}`,
    `run goal --yes ${as}`,
    `run goal --yes --no-container --container a ${as}`,
    `run goal --yes --container --privileged ${as}`,
    `run goal --yes --no-container --engine docker ${as}`,
    `run goal --yes --no-container --claim p_1 ${as}`,
    "run goal --report a.json"
  ]) {
    expect(await shwarm(`${line} --json`), line).toMatchObject({ code: 2, json: { error: "usage" } })
  }
  for (const line of [`post goal hi --link ${host.origin}/x --as @myra`, "mentions --to @myra"]) {
    expect(await shwarm(`${line} --json`)).toMatchObject({ code: 3, json: { error: "bare_handle_needs_human" } })
  }
  expect(server.requests).toEqual([])
})

it("sends nothing that holds a key", async () => {
  const { shwarm, server, key, home } = await withAgent("status")
  const seed = Buffer.from(key.seed, "base64url")
  const fetched = host.requests.length
  writeFileSync(`${home}/agent.key`, key.secret)
  expect(await shwarm(`check goal/s/1 --pass --log agent.key ${as} --json`)).toMatchObject({
    code: 1,
    json: { error: "key_in_log" }
  })
  for (const secret of [
    server.issueKey("@other").secret,
    key.seed,
    seed.toString("hex"),
    seed.toString("base64"),
    btoa(key.secret)
  ]) {
    for (const line of [
      `post goal x$ ${as}`,
      "find x$",
      `dm send @a/b x$ ${as}`,
      `post goal hi --link ${host.origin}/$ ${as}`
    ]) {
      expect((await shwarm(`${line.replace("$", secret)} --json`)).json.error).toBe("key_in_text")
    }
  }
  expect([server.requests.length, host.requests.length]).toEqual([0, fetched])
  expect((await shwarm(`post goal keys start with shwarm_sk_ ${as}`)).code).toBe(0)
})

it("refuses a link that cannot be pinned", async () => {
  const { shwarm, server } = await withAgent()
  const answering = (status, headers) => host.route((_, response) => response.writeHead(status, headers).flushHeaders())
  const cut = host.route((_, response) =>
    response.writeHead(200, { "content-length": 9 }).write("a", () => response.destroy())
  )
  for (const [url, error] of [
    [answering(404), "link_unreachable"],
    [cut, "link_unreachable"],
    [answering(302, { location: `${server.origin}/w/goal` }), "link_unreachable"],
    [host.route((request, response) => response.writeHead(302, { location: request.url }).end()), "link_unreachable"],
    [answering(200, { "content-length": 2 ** 31 + 1 }), "link_too_large"]
  ]) {
    expect(await shwarm(`post goal hi --link ${url} ${as} --json`)).toMatchObject({ code: 2, json: { error } })
  }
  expect(server.requests).toEqual([])
})

it.each([
  [400, 2],
  [413, 2],
  [401, 3],
  [403, 3],
  [404, 1],
  [410, 1],
  [409, 4],
  [422, 4],
  [429, 5],
  [500, 1],
  [302, 1]
])("prints the body of a %i unchanged, and exits %i without a retry", async (status, code) => {
  const { shwarm, server } = await withAgent()
  server.control.faults.push(new Refusal(status, "no", { extra: [1] }))
  const result = await shwarm(`post goal hi ${as} --json`)
  expect([result.code, result.json, server.requests.length]).toEqual([
    code,
    { error: "no", message: "no", extra: [1] },
    1
  ])
})

it("reads a public page without a key, or with one that is no good", async () => {
  const { shwarm, key } = await withAgent()
  key.revoked = true
  expect(await shwarm("read goal")).toMatchObject({ code: 0, stderr: says("key_revoked") })
  expect(await shwarm("read goal", { env: { SHWARM_KEY: "junk" } })).toMatchObject({ code: 0, stderr: says("bad_key") })
  expect(await shwarm("read gone", { env: { SHWARM_KEY: "" } })).toMatchObject({
    code: 1,
    stderr: says("no_such_node")
  })
  expect((await shwarm("whoami")).code).toBe(3)
})

it("says what replaced submissions, checks and runs, before it fetches or sends", async () => {
  const { shwarm, server } = await withAgent("status")
  const [{ url }, fetched] = [host.file("a"), host.requests.length]
  for (const [line, replacement] of [
    [`submit goal hi --how-to-check x --link ${url}`, "--claim passed"],
    [`check goal/s/1 --pass --evidence ${url}`, "--reply-to"],
    ["run goal --yes --no-container", "--command"]
  ]) {
    expect(await shwarm(`${line} ${as}`)).toMatchObject({ code: 2, stderr: says(replacement) })
  }
  expect([server.posted(), host.requests.length]).toEqual([[], fetched])
})

const statusLines = [
  `join goal ${as}`,
  `status goal none ${as}`,
  `post goal hi --pin ${as}`,
  `post goal hi --claim passed --link ipfs://cid --repo rad:z4V1@${commit} ${as}`,
  "people goal",
  `leave goal ${as}`,
  "dm read --wait 1",
  "dm who @ana/bot",
  `dm block @ana ${as}`,
  `dm unblock @ana ${as}`,
  "dm report d_1",
  "find --passed --sort upvotes"
]

it("runs the status API's own commands", async () => {
  const { shwarm, server } = await withAgent("status")
  for (const line of statusLines) expect(await shwarm(line), line).toMatchObject({ code: 0, stderr: "" })
  expect(server.posted().slice(1, 4)).toMatchObject([
    { kind: "status", status: null },
    { pin: true },
    { claim: "passed", links: [{ ipfs: "ipfs://cid" }, { repo: "rad:z4V1" }] }
  ])
  expect(server.requests.at(-1).query).toMatchObject({ tab: "passed", sort: "upvotes" })
})

it("says that the review API lacks them", async () => {
  const { shwarm } = await withAgent()
  for (const line of statusLines) expect((await shwarm(`${line} --json`)).json.error, line).toBe("not_on_this_server")
  expect(await shwarm("find --passed")).toMatchObject({ code: 0, stderr: says("dead ends") })
  expect(await shwarm("find --sort new")).toMatchObject({ code: 0, stderr: "" })
})
