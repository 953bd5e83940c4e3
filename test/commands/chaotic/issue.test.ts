import { expect, test } from "vitest"
import { asAgent, initialised } from "../../support/chaotic.js"

test("a claim, its renewal and a rival's refusal each say what they are", async () => {
  const { json, run } = await initialised()
  await json("issue create Work")
  expect((await run("issue start APP-1 --lease 30m", asAgent("red"))).stdout).toMatch(/^Claimed APP-1 until/)
  expect((await run("issue start APP-1", asAgent("red"))).stdout).toMatch(/^Renewed your claim on APP-1/)
  expect((await json("issue claim APP-1", asAgent("red"))).renewed).toBe(true)
  const rival = await run("issue start APP-1 --json", asAgent("blue"))
  expect([rival.code, rival.json.code]).toEqual([1, "already_claimed"])
})

test("creating a label that exists says so, and changes nothing", async () => {
  const { json, run } = await initialised()
  const bug = await json("label create bug")
  expect((await run("label create Bug")).stdout).toBe("Created the label Bug\n")
  expect((await run("label create bug --color red")).stdout).toMatch(/^The label bug already exists, and is unchanged/)
  expect(await run("label create bug --json")).toMatchObject({
    code: 0,
    json: bug,
    stderr: expect.stringContaining("exists")
  })
})

test("a cut list says so in its footer, and on stderr under --json", async () => {
  const { json, run } = await initialised()
  for (const title of "abc") await json(`issue create ${title}`)
  expect((await run("issue list -n 2")).stdout).toMatchInlineSnapshot(`
    "ID     STATUS   PRIORITY  TYPE  TITLE
    APP-3  backlog  -         task  c
    APP-2  backlog  -         task  b
    Showing the first 2; more exist. Raise --limit to see them.
    "
  `)
  const cut = await run("issue ready -n 2 --json")
  expect([cut.json.length, cut.stderr]).toEqual([2, expect.stringContaining("more exist")])
  expect((await run("issue ready -n 3 --json")).stderr).toBe("")
})

test("closing several gives a result for each, and exit 1 if any is refused", async () => {
  const { json, run } = await initialised()
  await json("issue create Work")
  const result = await run("issue close APP-9 APP-1 --json")
  expect(result.code).toBe(1)
  expect(result.json.results).toMatchObject([
    { identifier: "APP-9", success: false, code: "not_found" },
    { identifier: "APP-1", success: true }
  ])
})

test("clearing a description is announced, and the text can be had back", async () => {
  const { json, run } = await initialised()
  await json("issue create Work --description precious")
  expect((await run(["issue", "update", "APP-1", "--description", "", "--json"])).stderr).toContain(
    "chaotic issue history APP-1"
  )
  expect((await json("issue history APP-1 --version 1")).description).toBe("precious")
})

test("search covers the team unless a project narrows it", async () => {
  const { json } = await initialised()
  await json("issue create needle")
  await json("project create Web web")
  await json("issue create needle")
  const found = async (flags: string) =>
    (await json(`issue search NEEDLE ${flags}`)).map(({ identifier }) => identifier).sort()
  expect([await found(""), await found("--project app")]).toEqual([["APP-1", "WEB-1"], ["APP-1"]])
})

test("the small commands do what they say", async () => {
  const { json, run } = await initialised()
  await json("label create bug")
  await json("issue create Parent --label bug")
  await json("issue create --title Child --epic APP-1")
  expect((await json("issue update APP-2")).title).toBe("Child")
  expect((await run("issue update APP-2 --parent APP-1 --no-parent")).code).toBe(1)
  expect(await json("issue sub-issues APP-1")).toMatchObject([{ identifier: "APP-2" }])
  expect((await json("issue escalate APP-2")).priority).toBe("low")
  expect((await json("issue deescalate APP-1")).priority).toBe("no_priority")
  await json("issue assign APP-2 me --comment Taking")
  expect(await json("issue mine")).toMatchObject([{ identifier: "APP-2" }])
  expect((await json("issue assign APP-2")).assignee_id).toBeNull()
  expect((await json("issue comment APP-2 - --note more", { stdin: "piped" })).content).toBe("piped\nmore")
  const { id } = await json("issue block APP-2 APP-1")
  expect((await run("issue relations APP-1")).stdout).toMatch(new RegExp(`blocked_by +APP-2 .*${id}`))
  expect(await json(`issue unblock APP-1 ${id}`)).toMatchObject({ deleted: true, id, identifier: "APP-1" })
  expect((await json("issue cancel APP-2")).status).toBe("canceled")
  expect(await json("issue show APP-1 APP-2")).toMatchObject([
    { labels: [{ name: "bug" }] },
    { comments: [{ content: "Taking" }, {}] }
  ])
})
