import { expect, test } from "vitest"
import { atTerminal, initialised } from "../../support/chaotic.js"

test("a script writes a document, links it, and sees it from the issue", async () => {
  const { run, json } = await initialised()
  await json("issue create Login")
  expect((await run("doc create Login design --body -", { stdin: "# Steps\n" })).stdout).toBe(
    "Created D-1: Login design\n"
  )
  await json("doc link d-1 app-1")
  await json("doc comment D-1 -", { stdin: "Looks right" })
  expect((await run("issue show APP-1")).stdout).toMatch(/Documents\nID +TITLE\nD-1 +Login design\n/)
  expect((await run("doc read D-1")).stdout).toMatch(/# Steps.*APP-1.*Looks right/s)
  expect(await json("doc show D-1 --no-comments")).not.toHaveProperty("comments")
})

test("an update says when it changed nothing, or emptied the text", async () => {
  const { run, json } = await initialised()
  const { id } = await json("doc create Spec --content text")
  expect(await json("doc update Spec")).toEqual({ updated: false, document_id: id })
  expect((await run(["doc", "update", "Spec", "--content", ""])).stdout).toContain("chaotic doc history D-1")
  expect((await json("doc history Spec -v 1")).content).toBe("text")
  expect((await run("doc update Spec --global --project APP --json")).json.error).toMatch(/--project or --global/)
})

test.each([
  ["doc create", ["Spec"], "Created D-1: Spec"],
  ["epic create", ["Big"], "Created APP-1: Big"],
  ["team invite", ["bo@example.com"], "chaotic team accept-invite "],
  ["team create", ["Web", "web"], "(WEB)"],
  ["project create", ["Web", "web"], "(WEB)"],
  ["label create", ["bug"], "the label bug"],
  ["auth keys create", ["ci"], "ck_"]
])("%s asks a person for what is missing, and refuses a script", async (words, answers, shown) => {
  const { run } = await initialised()
  expect((await run(words, { answers })).code).not.toBe(0)
  const { stdout } = await run(words, { ...atTerminal, answers, env: { NO_COLOR: "1" } })
  expect(stdout).toContain(shown)
})

test("an epic shows the progress of its issues, and a task is not one", async () => {
  const { run, json } = await initialised()
  await json("epic create Big")
  for (const status of ["done", "todo", "canceled"])
    await json(`issue create ${status} --epic APP-1 --status ${status}`)
  expect((await run("epic list")).stdout).toMatch(/APP-1 +backlog +1\/2 +Big/)
  expect((await json("epic show APP-1")).sub_issues).toHaveLength(3)
  expect(await run("epic show APP-2 --json")).toMatchObject({ code: 1, json: { code: "not_an_epic" } })
})

test("a list of epics gives each its own issues, oldest first", async () => {
  const { run, json } = await initialised()
  for (const title of ["One", "Two", "Empty"]) await json(`epic create ${title}`)
  await json("issue create a --epic APP-2 --status done")
  await json("issue create b --epic APP-1")
  await json("issue create c --epic APP-2")
  const epics = await json("epic list")
  expect(epics.map(({ title, sub_issues }) => [title, sub_issues.map(({ title }) => title)])).toEqual([
    ["Empty", []],
    ["Two", ["a", "c"]],
    ["One", ["b"]]
  ])
  expect(epics[1].sub_issues).toEqual((await json("epic show APP-2")).sub_issues)
  expect(epics[1]).not.toHaveProperty("sub_issue_statuses")
  expect((await run("epic list")).stdout).toMatch(/0\/0 +Empty\n.*1\/2 +Two\n.*0\/1 +One/)
})
