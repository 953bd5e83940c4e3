import { expect, it } from "vitest"
import { makeRemarks } from "../../../../src/engine/transfer/merge.js"
import { inheritedBlockers } from "../../../../src/services/chaotic/transfer/formats/beadsBlockers.js"
import { importing, jsonLines } from "../../../support/transfer.js"

/** A record whose title is its id. */
const issue = (id: string, { under = [], after = [], ...more } = {}) => ({
  ...{ id, title: id, status: "open", ...more },
  dependencies: [
    ...under.map((depends_on_id) => ({ depends_on_id, type: "parent-child" })),
    ...after.map((depends_on_id) => ({ depends_on_id, type: "blocks" }))
  ]
})

const importer = async () => {
  const workspace = await importing()
  return { ...workspace, ready: async () => (await workspace.titles("issue ready")).sort() }
}

const family = (after: Array<string>) =>
  jsonLines(
    issue("grandchild", { under: ["child"] }),
    issue("child", { under: ["Epic"] }),
    issue("stepchild", { under: ["free", "epic"] }),
    issue("finished", { under: ["epic"], status: "closed" }),
    issue("epic", { after, issue_type: "epic" }),
    issue("free"),
    issue("blocker"),
    issue("past", { status: "closed" })
  )

const everything = ["blocker", "child", "free", "grandchild", "stepchild"]

it("holds the sub-issues of a blocked issue until its blocker closes, with no link to or from what is closed", async () => {
  const { load, json, ready } = await importer()
  await load(family(["blocker", "past"]))
  expect(await ready()).toEqual(["blocker", "free"])
  const linked = async (id) => (await json(`issue relations ${id}`)).map((link) => link.related_issue_title).sort()
  expect([await linked("blocker"), await linked("past")]).toEqual([
    ["child", "epic", "grandchild", "stepchild"],
    ["epic"]
  ])
  await json("issue close blocker")
  expect(await ready()).toEqual(everything.slice(1))
})

it("changes nothing on a repeat, and follows a blocker that comes and goes at the source", async () => {
  const { load, ready } = await importer()
  await load(family([]))
  await load(family(["blocker"]))
  expect(await ready()).toEqual(["blocker", "free"])
  expect(await load(family(["blocker"]))).toMatchObject({ created: 0, updated: 0, warnings: [] })
  await load(family([]))
  expect(await ready()).toEqual(everything)
})

it("hands down no blocker that waits on the issue itself", async () => {
  const { load, ready } = await importer()
  const report = await load(
    jsonLines(
      issue("parent", { after: ["one", "two", "outsider"] }),
      issue("one", { under: ["parent"] }),
      issue("two", { under: ["parent"] }),
      issue("outsider", { after: ["two"] })
    )
  )
  expect([report.warnings, await ready()]).toEqual([[], ["one", "two"]])
})

it("stops at its limit of links, and says so", () => {
  const blockers = Array.from({ length: 600 }, (_, n) => `blocker-${n}`)
  const open = new Map([["epic", { row: "line 1", parents: [], blockers }]])
  for (const id of blockers) open.set(id, { row: "", parents: [], blockers: [] })
  for (let n = 0; n < 1000; n++) open.set(`child-${n}`, { row: "", parents: ["epic"], blockers: [] })
  const remarks = makeRemarks()
  expect(inheritedBlockers(open, remarks).get("child-999").size).toBe(250)
  expect(remarks.warnings).toMatchObject([{ row: "line 1", code: "too_many_links" }])
})

it("holds what waits on an open gate, which is not imported, until a later file has it closed", async () => {
  const { load, ready } = await importer()
  const gated = (status: string) =>
    jsonLines(
      issue("child", { under: ["deploy"] }),
      issue("deploy", { after: ["gate"] }),
      issue("gate", { issue_type: "gate", status }),
      issue("unrelated", { after: ["missing"] })
    )
  await load(gated("open"))
  expect(await ready()).toEqual(["unrelated"])
  await load(gated("closed"))
  expect(await ready()).toEqual(["child", "deploy", "unrelated"])
})
