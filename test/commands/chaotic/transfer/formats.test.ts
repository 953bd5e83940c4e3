import { describe, expect, it } from "vitest"
import { backlogTask, beads, csv, github, githubUrl, jira, linear, task } from "../../../support/otherTrackers.js"
import { codes, importing, jsonLines, linksOf } from "../../../support/transfer.js"

describe("beads", () => {
  it("keeps every field, and accounts for every record", async () => {
    const { load, show, titles } = await importing()
    const report = await load(jsonLines(...beads))
    expect(report).toMatchObject({ format: "beads", created: 4, updated: 0, unchanged: 0 })
    expect(report.skipped.map(({ row, code }) => `${row} ${code}`)).toEqual([
      ...["line 1 header", "line 6 deleted", "line 7 not_work", "line 8 no_title", "line 5 duplicate_id"]
    ])
    expect(codes(report.warnings)).toEqual(["unknown_type", "parked_status", "unresolved_link"])
    const child = await show("X-A1.2")
    expect(child).toMatchObject({
      ...{ source_id: "x-a1.2", status: "done", priority: "urgent", assignee_name: "bo", creator_name: "ada" },
      ...{ created_at: "2025-11-05T19:23:05.998311Z", completed_at: "2025-11-06T00:00:00.000000Z" },
      labels: [{ name: "ui" }],
      comments: [{ author_name: "cy", content: "Seen", created_at: "2025-11-05T20:00:00.000000Z" }],
      parent_identifier: (await show("x-a1")).identifier,
      description:
        "Text\n\n## Design\n\nOne\nTwo\n\n## Imported fields\n\n- Estimated minutes: 30\n- Discovered-from: x-gone\n- Type: spike"
    })
    expect(linksOf(child)).toEqual(["blocked_by Newer"])
    expect(await titles("issue search x-a1.2")).toEqual(["Child"])
  })

  it("finds the file in a repository, and reads a backup's other tables", async () => {
    const { write, json, show } = await importing()
    write(".beads/issues.jsonl", jsonLines({ id: "b-1", title: "One" }, { id: "b-2", title: "Two" }))
    write(".beads/labels.jsonl", jsonLines({ issue_id: "b-2", label: "ops" }))
    write(".beads/dependencies.jsonl", jsonLines({ issue_id: "b-2", depends_on_id: "b-1", type: "blocks" }))
    await json("import .")
    expect(await show("b-2")).toMatchObject({ labels: [{ name: "ops" }], relations: [{ relation_type: "blocked_by" }] })
  })
})

describe("GitHub", () => {
  it("reads gh's array from stdin, and keeps its numbers", async () => {
    const { json, show } = await importing()
    const report = await json("import -", { stdin: JSON.stringify(github) })
    expect(report).toMatchObject({ format: "github", created: 3, warnings: [{ code: "unresolved_link", id: "#12" }] })
    const crash = await show("#12")
    expect(crash).toMatchObject({
      identifier: "APP-12",
      priority: "high",
      issue_type: "bug",
      parent_identifier: "APP-7"
    })
    expect(crash).toMatchObject({ assignee_name: "bo", comments: [{ author_name: "di" }] })
    expect(crash.description).toMatch(/^Boom\nParent Issue: #7\n.*Also assigned: cy\n- Milestone: v1$/s)
    expect(linksOf(crash)).toEqual(["blocked_by Dropped"])
    expect([(await show("#9")).status, (await show("#7")).status]).toEqual(["canceled", "done"])
    expect((await json("issue create Next")).identifier).toBe("APP-13")
  })

  it("leaves alone what a later file does not have, and keeps two repositories apart", async () => {
    const { load, show } = await importing()
    await load(JSON.stringify(github))
    expect(await load('[{"number":12,"title":"Renamed"}]')).toMatchObject({ created: 0, updated: 1 })
    expect(await show("#12")).toMatchObject({ title: "Renamed", priority: "high", parent_identifier: "APP-7" })
    expect((await show("#12")).description).toContain("Boom")
    expect(await load(JSON.stringify([{ number: 12, title: "Other", url: githubUrl(12, "o/s") }]))).toMatchObject({
      created: 1
    })
  })

  it("reads a REST dump", async () => {
    const { load, show } = await importing()
    const items = [
      {
        number: 1,
        title: "One",
        state: "closed",
        user: { login: "bo" },
        comments: 2,
        created_at: "2026-01-01T00:00:00Z"
      },
      { number: 2, title: "A pull request", pull_request: {} }
    ]
    const report = await load(JSON.stringify({ total_count: 2, items }, null, 2))
    expect(report).toMatchObject({ created: 1, skipped: [{ row: "record 2", code: "not_work" }] })
    expect(await show("#1")).toMatchObject({
      status: "done",
      creator_name: "bo",
      created_at: "2026-01-01T00:00:00.000000Z"
    })
  })
})

describe("tables", () => {
  it("reads Linear's", async () => {
    const { load, show } = await importing()
    const report = await load(csv(linear))
    expect([report.format, ...codes(report.warnings)]).toEqual(["linear", "unknown_status", "unknown_estimate"])
    const issue = await show("eng-2")
    expect(issue).toMatchObject({ status: "in_progress", estimate: 3, priority: "urgent", parent_identifier: "APP-1" })
    expect(issue).toMatchObject({
      created_at: "2024-05-14T06:53:33.000000Z",
      labels: [{ name: "Bug" }, { name: "UI" }]
    })
    expect(issue.description).toMatch(/^- one, "two"\nthree\n.*- Team: Core.*- Status: QA$/s)
    expect(linksOf(issue)).toEqual(["blocked_by Blocker"])
  })

  it.each([
    ["a byte order mark", `\uFEFF${csv(linear)}`],
    ["CRLF", csv(linear).replaceAll("\n", "\r\n")],
    ["CR", csv(linear).replaceAll("\n", "\r")],
    ["semicolons", csv(linear, ";")],
    ["tabs", csv(linear, "\t")],
    ["another header case", csv([linear[0].map((name) => name.toUpperCase()), ...linear.slice(1)])],
    ["empty rows", csv([[""], linear[0], [""], linear[1], Array(12).fill(""), ...linear.slice(2), [""]])],
    ["a title above the header", `Our "issues", May\n\n${csv(linear)}`],
    ["the header again", csv([...linear.slice(0, 2), linear[0], ...linear.slice(2)])],
    ["rows one cell short", csv([...linear.slice(0, 2), ...linear.slice(2).map((cells) => cells.slice(0, -1))])]
  ])("gives the same issues with %s", async (_, variant) => {
    const { load } = await importing()
    await load(csv(linear))
    expect(await load(variant)).toMatchObject({ format: "linear", created: 0, updated: 0, unchanged: 3, skipped: [] })
  })

  it("reads Jira's", async () => {
    const { load, show } = await importing()
    const report = await load(csv(jira))
    expect([report.format, ...codes(report.warnings)]).toEqual(["jira", "unknown_status"])
    const issue = await show("APP-5")
    expect(issue).toMatchObject({
      ...{ status: "todo", issue_type: "feature", priority: "urgent", estimate: 5, parent_identifier: "APP-3" },
      ...{ created_at: "2025-09-22T21:26:00.000000Z", labels: [{ name: "a" }, { name: "b" }] },
      comments: [{ author_name: "Bo B", content: "First; really", created_at: "2025-09-23T00:05:00.000000Z" }]
    })
    expect(issue.description).toContain("## Steps\n1. one\n```java\n*x*\n```\n**see** [it](https://example.com) @Bo B")
    expect(linksOf(issue)).toEqual(["blocked_by Parent"])
    expect((await show("APP-3")).status).toBe("canceled")
  })

  it("asks for the columns and statuses that it cannot know", async () => {
    const { load, show, titles } = await importing()
    const file = "Clave;Resumen;Estado\nA-1;Uno;Revisión\n"
    expect((await load(file)).hint).toContain("--map")
    const columns = ["--map", "clave=id", "--map", "Resumen=title", "--map", "Estado=status"]
    expect((await load(file, ...columns)).error).toContain('"Revisión" (line 2)')
    expect(await titles()).toEqual([])
    await load(file, ...columns, "--map", "revisión=in_review")
    expect(await show("A-1")).toMatchObject({ title: "Uno", status: "in_review" })
  })

  it("settles the order of dates from the rest of the file or a flag, and never guesses", async () => {
    const { load, show } = await importing()
    const file = "ID,Title,Due\na,One,01/02/2024\n"
    expect(await load(file)).toMatchObject({ row: "line 2", error: expect.stringContaining("01/02/2024") })
    await load(`${file}b,Two,25/02/2024\n`)
    expect((await show("a")).due_date).toMatch(/^2024-02-01/)
    await load(file, "--dates", "mdy")
    expect((await show("a")).due_date).toMatch(/^2024-01-02/)
    expect((await load(`${file}b,Two,25/02/2024\nc,Three,02/25/2024\n`)).row).toBe("line 4")
  })
})

it("reads a Backlog.md folder", async () => {
  const { write, json, show } = await importing()
  write("backlog/tasks/back-4.10 - Sub.md", backlogTask)
  write("backlog/completed/back-4.md", task("id: BACK-4\ntitle: Top\nstatus: Done"))
  write("backlog/tasks/back-5.md", task("id: BACK-5\ntitle: Current\nstatus: To Do\ncreated_date: '2025-07-01'"))
  write(
    "backlog/archive/tasks/back-5.md",
    task("id: BACK-5\ntitle: Abandoned\nstatus: To Do\ncreated_date: '2025-05-01'")
  )
  write("backlog/tasks/readme.md", "# Tasks")
  expect(await json("import backlog")).toMatchObject({
    format: "backlog",
    created: 4,
    skipped: [{ row: "tasks/readme.md" }]
  })
  const issue = await show("BACK-4.10")
  expect(issue).toMatchObject({
    ...{ title: "Folded title", status: "in_progress", assignee_name: "bo", created_at: "2025-06-03T14:20:00.000000Z" },
    description: "Text\n\n## Imported fields\n\n- Milestone: m-1",
    comments: [{ author_name: "cy", content: "Hello" }],
    parent_identifier: (await show("BACK-4")).identifier
  })
  expect(linksOf(issue)).toEqual(["blocked_by Current"])
  expect(await json("issue list --status canceled")).toMatchObject([{ title: "Abandoned" }])
  expect(await json("import .")).toMatchObject({ created: 0, unchanged: 4 })
})

it.each([
  ["a cut line", '{"title":"One"}\n{"title":"Tw', "At line 2: this is not valid JSON"],
  ["a cut array", '[{"number":1,"title":"One"},{"number":2', "At record 2: this is not valid JSON"],
  ["a merge conflict", '{"title":"One"}\n<<<<<<< HEAD\n', "At line 2: this is the marker of a merge conflict"],
  ["an unreadable date", '{"title":"One"}\n{"title":"Two","created_at":"soon"}', 'At line 2: cannot read "soon"'],
  ["too many cells", 'Title,Status\n"One\nline",Todo\nTwo, too,Todo\n', "At line 4: the row has 3 cells"],
  ["a row cut in two", "ID,Title,Status\n1,One,Todo\n2,Tw\no,Todo\n", "At line 3: the row has 2 cells"],
  ["an open quote", 'Title,Status\nOne,Todo\n"Two,Todo\nThree,Todo\n', "At line 3: a quote is misplaced"],
  ["another encoding", Buffer.from("Title\nCafé\n", "latin1"), "is not UTF-8 text"],
  [
    "text over the limit",
    jsonLines({ title: "One" }, { title: "Two", description: "x".repeat(5_000_001) }),
    "At line 2: description: is over the 5 MB"
  ],
  [
    "too deep a tree",
    jsonLines(...Array.from({ length: 66 }, (_, n) => ({ id: `${n}`, title: "T", parent: `${n + 1}` }))),
    "more than 64 levels"
  ],
  ["a newer export", '{"format":"workgate","version":2}\n', "version 2"],
  ["nothing", "\n", "is empty"]
])("names %s, and imports nothing", async (_, content, message) => {
  const { load, titles } = await importing()
  expect(await load(content)).toMatchObject({ code: "bad_file", error: expect.stringContaining(message) })
  expect(await titles()).toEqual([])
})
