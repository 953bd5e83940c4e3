import { join } from "node:path"
import { expect, it } from "vitest"
import { atTerminal, makeWorkspace } from "../../../support/chaotic.js"
import { codes, importing } from "../../../support/transfer.js"

const github = (title, createdAt) => JSON.stringify([{ number: 1, title, state: "OPEN", createdAt }])

it.each([
  ["ID,Title\n1,One\n2,Two\n", "ID,Title\n1,Other\n2,Another\n3,Third\n", ["One", "Two"]],
  [github("One", "2024-01-01T00:00:00Z"), github("Other", "2025-05-05T00:00:00Z"), ["One"]]
])("does not overwrite issues with another list's that have the same ids: %j", async (first, second, kept) => {
  const { load, titles } = await importing()
  await load(first)
  expect(await load(second)).toMatchObject({ code: "bad_file", error: expect.stringContaining("APP-1") })
  expect(await titles()).toEqual(kept)
})

it.each([
  ["ID,Title\n1,One\n2,Two\n", "ID,Title\n1,Renamed\n2,Two\n"],
  ["ID,Title\n1,One\n", "ID,Title\n1,Renamed\n"],
  [github("One", "2024-01-01T00:00:00Z"), github("Renamed", "2024-01-01T00:00:00Z")]
])("still follows a new title: %j", async (first, second) => {
  const { load } = await importing()
  await load(first)
  expect(await load(second)).toMatchObject({ created: 0, updated: 1 })
})

it("follows a column that has no place here, without ever dropping an earlier text for it", async () => {
  const { load, show } = await importing()
  await load("Key,Title,Notes\nT-1,One,first\n")
  await load("Key,Title,Description\nT-2,Two,The text\n")
  expect(await load("Key,Title,Notes\nT-1,One,second\nT-2,Two,new\n")).toMatchObject({ updated: 1 })
  expect((await show("T-1")).description).toContain("Notes: second")
  expect((await show("T-2")).description).toBe("The text")
})

it("keeps the indent of a text that opens with code", async () => {
  const { load, show } = await importing()
  await load('Key,Title,Description\nT-1,One,"\n    first\n    second\n"\nT-2,Two," prose"\n')
  expect([(await show("T-1")).description, (await show("T-2")).description]).toEqual(["    first\n    second", "prose"])
})

it("lets only a person's import of a whole store change a ritual", async () => {
  const [source, target] = [await importing(), makeWorkspace()]
  const move = async (...options) => {
    await source.json("export --all -o all.jsonl")
    return target.json(["import", join(source.cwd, "all.jsonl")], ...options)
  }
  await source.json("ritual create review Look --mode gate", atTerminal)
  await move()
  await source.json("ritual update review --mode auto", atTerminal)
  expect(codes((await move()).skipped)).toEqual(["person_required"])
  expect((await move(atTerminal)).records.rituals.updated).toBe(1)
})
