import { readFileSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import Sqlite from "better-sqlite3"
import { expect, it } from "vitest"
import { asAgent, atTerminal, initialised, makeWorkspace, signedUp } from "../../../support/chaotic.js"
import { codes, importing, jsonLines, linksOf } from "../../../support/transfer.js"

const blockedBy = (...ids) => ids.map((depends_on_id) => ({ depends_on_id, type: "blocks" }))

it("takes what changed at the source, and keeps what changed here", async () => {
  const { load, json, show } = await importing()
  const comment = (text, day = 1) => ({ author: "bo", text, created_at: `2025-01-0${day}T00:00:00Z` })
  const one = {
    id: "b-1",
    title: "One",
    labels: ["old", "kept"],
    comments: [comment("Hi")],
    dependencies: blockedBy("b-2")
  }
  const rest = [
    { id: "b-2", title: "Two" },
    { id: "b-3", title: "Three" }
  ]
  await load(jsonLines(one, ...rest))
  await json("issue update b-1 --title Mine --priority low")
  await json("issue delete b-3 --yes")

  const changes = { title: "Theirs", description: "New", status: "closed", assignee: "cy", labels: ["kept", "new"] }
  const file = jsonLines(
    { ...one, ...changes, comments: [comment("Hello"), comment("Bye", 2)], dependencies: [] },
    ...rest
  )
  expect(await load(file, "--dry-run")).toMatchObject({ dry_run: true, updated: 1 })
  expect((await show("b-1")).status).toBe("todo")
  expect(await load(file)).toMatchObject({
    ...{ created: 0, updated: 1, unchanged: 1 },
    skipped: [{ row: "line 3", id: "b-3", code: "deleted_here" }],
    warnings: [{ row: "line 1", code: "edited_here", message: expect.stringContaining("title") }]
  })
  expect(await show("b-1")).toMatchObject({
    ...{ title: "Mine", priority: "low", description: "New", status: "done", assignee_name: "cy", relations: [] },
    labels: [{ name: "kept" }, { name: "new" }],
    comments: [{ content: "Hello" }, { content: "Bye" }]
  })
  expect(await json("issue history b-1")).toHaveLength(2)
  expect(await json("issue search b-1")).toHaveLength(1)
  expect(await load(file)).toMatchObject({ updated: 0, unchanged: 2, warnings: [] })
})

it("does not take an issue from whoever has claimed it", async () => {
  const { load, json, show } = await importing()
  await load(jsonLines({ id: "b-1", title: "One", status: "in_progress" }))
  await json("issue start b-1", asAgent("bot"))
  expect(codes((await load(jsonLines({ id: "b-1", title: "One", status: "closed" }))).warnings)).toEqual([
    "edited_here"
  ])
  expect(await show("b-1")).toMatchObject({ status: "in_progress", assignee_name: "bot" })
})

it("makes a link once both of its ends are imported", async () => {
  const { load, titles } = await importing()
  const first = await load(jsonLines({ id: "b-1", title: "Blocked", dependencies: blockedBy("b-2") }))
  expect(first.warnings).toMatchObject([{ id: "b-1", code: "unresolved_link" }])
  await load(jsonLines({ id: "b-2", title: "Blocker" }))
  expect(await titles("issue ready")).toEqual(["Blocker"])
})

it("leaves out the imported link that would close a loop, never one made here", async () => {
  const { load, json, show } = await importing()
  const issue = (id, more = {}) => ({ id, title: id, ...more })
  await load(jsonLines(issue("a", { dependencies: blockedBy("c") }), issue("b")))
  await json("issue block a b")
  const report = await load(
    jsonLines(issue("b", { parent: "c" }), issue("c", { parent: "b", dependencies: blockedBy("b", "c") }))
  )
  expect(codes(report.warnings)).toEqual(["cycle", "cycle", "cycle"])
  expect(linksOf(await show("b"))).toContain("blocked_by a")
  expect(await json("issue ready")).toHaveLength(1)
})

it("keeps a number that has never been used here, and no other", async () => {
  const { load, json, show } = await importing()
  await json("issue create Mine")
  await load("ID,Title,Status\nAPP-1,First,Todo\nAPP-7,Seventh,Todo\n")
  expect([(await show("APP-1")).title, (await show("APP-7")).title, (await show("APP-8")).title]).toEqual([
    "Mine",
    "Seventh",
    "First"
  ])
})

it("imports and exports on our server, and says why an agent cannot import", async () => {
  const host = makeWorkspace()
  const { url } = await host.serve()
  const { load, run, titles, write } = await importing(await signedUp(url))
  // Over the limit for any other request.
  const big = Array.from({ length: 3 }, (_, n) => ({
    id: `b-${n}`,
    title: `Big ${n}`,

    comments: [{ text: "é".repeat(2_000_000) }]
  }))
  expect(await load(jsonLines(...big))).toMatchObject({ created: 3 })
  expect(await titles()).toHaveLength(3)
  expect((await run("export")).stdout).toBe((await host.run(["export", "--store", host.store])).stdout)
  expect((await run("export --format csv")).stdout).toMatch(/^\uFEFFID,Title/)
  expect((await run("import input --json", asAgent("bot"))).json.error).toBe("Only an admin of the team can import.")
  expect((await run("export --all -o all.jsonl --json")).json.hint).toContain("--store")
  await host.json(["export", "--all", "-o", "all.jsonl", "--store", host.store])
  write("all.jsonl", readFileSync(join(host.cwd, "all.jsonl")))
  expect((await run("import all.jsonl --json")).json.hint).toContain("--store")
})

it("writes CSV that no spreadsheet runs, and that imports again", async () => {
  const { json, run } = await initialised()
  await json(["issue", "create", "--title", '=HYPERLINK("x")', "--description", "-1;+2\n@three"])
  const { stdout } = await run("export --format csv")
  expect(stdout).toContain('APP-1,"\'=HYPERLINK(""x"")",backlog')
  expect(stdout).toContain('"\'-1;+2\n@three"\r\n')
  const other = await importing()
  await other.load(stdout)
  expect(await other.show("APP-1")).toMatchObject({
    title: '=HYPERLINK("x")',
    description: "-1;+2\n@three",
    status: "backlog"
  })
})

it("moves a whole store, with its keys, through a private file", async () => {
  const source = await initialised()
  await source.json("issue create One")
  const { key } = await source.json("auth keys create script", atTerminal)
  const file = join(source.cwd, "all.jsonl")
  writeFileSync(file, "", { mode: 0o644 })
  expect((await source.run("export --all")).code).toBe(2)
  expect((await source.run(["export", "-o", source.store])).code).toBe(2)
  await source.json("export --all -o all.jsonl")
  expect(statSync(file).mode & 0o777).toBe(0o600)

  const target = makeWorkspace()
  expect(await target.json(["import", file, "--dry-run"])).toMatchObject({ created: 1 })
  expect((await target.run("issue list --json")).json.code).toBe("no_tracker")
  await target.json("init --key NEW")
  await target.json(["import", file])
  await target.json("init --key APP")
  expect(await target.json("issue list", { env: { CHAOTIC_API_KEY: key } })).toMatchObject([{ title: "One" }])

  const used = await initialised()
  await used.json("issue create Mine")
  expect((await used.run(["import", file, "--json"])).json.code).toBe("already_exists")
  expect(await used.json("issue list")).toMatchObject([{ title: "Mine" }])
})

it("keeps what its source holds back out of ready, until it is released here or there", async () => {
  const { load, json, titles, show } = await importing()
  const records = [
    { id: "b-1", title: "Blocked", status: "blocked" },
    { id: "b-2", title: "Deferred", status: "deferred" },
    { id: "b-3", title: "Later", status: "open", defer_until: "2999-01-01T00:00:00Z" },
    { id: "b-4", title: "Due", status: "open", defer_until: "2020-01-01T00:00:00Z" },
    { id: "b-5", title: "Taken", status: "blocked", assignee: "bo" }
  ]
  await load(jsonLines(...records))
  expect(await titles("issue ready")).toEqual(["Due"])
  expect(await show("b-3")).toMatchObject({
    status: "backlog",
    assignee_name: "On hold",
    labels: [{ name: "deferred" }]
  })
  expect((await show("b-5")).assignee_name).toBe("bo")

  await json("issue assign b-1")
  const report = await load(jsonLines(...records.with(1, { ...records[1], status: "open" })))
  expect([report.updated, await titles("issue ready")]).toEqual([1, ["Blocked", "Deferred", "Due"]])
  expect((await json("issue start b-3")).status).toBe("in_progress")
})

it("holds the direct sub-issues of one that is deferred to a date, wherever they are in the file", async () => {
  const { load, titles } = await importing()
  const records = (defer_until: string) =>
    jsonLines(
      { id: "b-1.1", title: "Before", status: "open" },
      { id: "b-1", title: "Later", status: "deferred", defer_until },
      { id: "b-2", title: "After", status: "open", dependencies: [{ depends_on_id: "b-1", type: "parent-child" }] },
      { id: "b-2.1", title: "Grandchild", status: "open" }
    )
  await load(records("2999-01-01T00:00:00Z"), "--map", "open=backlog")
  expect(await titles("issue ready")).toEqual(["Grandchild"])
  await load(records("2020-01-01T00:00:00Z"))
  expect((await titles("issue ready")).sort()).toEqual(["After", "Before", "Grandchild"])
})

it("puts a hold on and lifts it without touching what the table has no column for", async () => {
  const { load, show, titles } = await importing()
  const state = async (id) => {
    const { assignee_name, labels } = await show(id)
    return [assignee_name, labels.map(({ name }) => name)]
  }
  await load('ID,Title,Status,Labels,Assignee\na,One,Todo,"x,y",Émile\nb,Two,Todo,x,\n')
  await load("ID,Title,Status\na,One,Blocked\nb,Two,Blocked\n")
  expect(await state("a")).toEqual(["Émile", ["blocked", "x", "y"]])
  expect(await state("b")).toEqual(["On hold", ["blocked", "x"]])

  await load("ID,Title,Labels,Assignee\nb,Two,z,\n")
  expect(await state("b")).toEqual(["On hold", ["blocked", "z"]])

  await load("ID,Title,Status\na,One,Todo\nb,Two,Todo\n")
  expect(await state("a")).toEqual(["Émile", ["x", "y"]])
  expect(await state("b")).toEqual([null, ["z"]])
  expect(await titles("issue ready")).toEqual(["Two"])
})

it("lifts a hold by a table that has no assignees, and puts none on a status that was mapped", async () => {
  const { load, titles } = await importing()
  await load("ID,Title,Status\na,One,Draft\nb,Two,Triage\n", "--map", "triage=backlog")
  expect(await titles("issue ready")).toEqual(["Two"])
  await load("ID,Title,Status\na,One,Todo\n")
  expect(await titles("issue ready")).toEqual(["One", "Two"])
})

it("takes an issue with thousands of comments", async () => {
  const { load, show } = await importing()
  await load(jsonLines({ id: "b-1", title: "Talk", comments: Array(2000).fill({ author: "bo", text: "+1" }) }))
  expect((await show("b-1")).comments).toHaveLength(2000)
})

it("leaves the search index of a large import merged, and merging as usual", async () => {
  const { load, titles, store } = await importing()
  await load(jsonLines(...Array.from({ length: 5000 }, (_, n) => ({ id: `b-${n}`, title: `Number-${n}.` }))))
  expect(await titles("issue search number-4321.")).toEqual(["Number-4321."])
  const db = new Sqlite(store)
  expect(db.prepare("select count(distinct segid) from issue_search_idx").pluck().get()).toBeLessThan(4)
  const settings = Object.fromEntries(db.prepare("select * from issue_search_config").raw().all())
  expect(settings).toMatchObject({ automerge: 4, crisismerge: 16 })
  db.close()
})
