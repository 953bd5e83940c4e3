import { readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import { atTerminal, initialised } from "../../support/chaotic.js"

const importing = async (text: string, flags = "--json") => {
  const workspace = await initialised()
  return { ...workspace, result: await workspace.run(`template import - ${flags}`, { stdin: text }) }
}

test.each([
  ["lines", "one\n\n  two: # three  \n\ttab\n"],
  ["words that YAML would take for something else", "yes"],
  ["characters that a terminal would obey", "a\u001b[31m\u202eb\r\nc"]
])("export and import keep %s", async (_, prompt) => {
  const sections = { rituals: [{ name: "on", prompt }], later: { day: "2027-01-02" } }
  const { run, json, cwd, result } = await importing(JSON.stringify({ name: "first", sections }))
  expect(result.json.body.sections).toMatchObject(sections)
  await run("template export first -o first.yaml")
  const { stdout } = await run("template export first")
  expect(stdout).toBe(readFileSync(join(cwd, "first.yaml"), "utf8"))
  expect((await json("template import first.yaml --name second")).body).toEqual(result.json.body)
})

test("a file as people type it is read as they mean it, and a misspelt key is named", async () => {
  const ritual = "    - name: a\r\n      prompt: 2027-01-02\r\n      note_required: no\r\n      aproval_mode: gate\r\n"
  const { result } = await importing(`\uFEFFname: mine\r\nsections:\r\n  settings:\r\n  rituals:\r\n${ritual}`)
  expect(result.json.body.sections.rituals).toMatchObject([{ prompt: "2027-01-02", note_required: false }])
  expect(result.stderr).toBe("Ignored sections.rituals.0.aproval_mode, which is not a key of a template.\n")
})

test.each([
  ["name: [", /not valid YAML.*line 1/],
  ["- a", /must be a YAML mapping/],
  ["sections: {}", /no "name" key/],
  ["name: a\nrituals: []", /no "sections" key/],
  ["name: a\nsections: {x: .inf}", /JSON cannot/],
  ["name: a\nsections: &loop {x: *loop}", /nests more than 64/],
  ["name: a\nname: b", /not valid YAML/]
])("%j is refused", async (text, fault) => {
  const { result, json } = await importing(text)
  expect([result.code, result.json.error]).toEqual([1, expect.stringMatching(fault)])
  expect(await json("template list")).toEqual([])
})

test("apply asks about each ritual that differs; --json skips them and --yes takes all", async () => {
  const { run, json, cwd } = await initialised()
  for (const name of ["old", "new"]) {
    const rituals = ["a", "b"].map((ritual) => ({ name: ritual, prompt: name }))
    writeFileSync(join(cwd, "t.yaml"), JSON.stringify({ name, sections: { rituals } }))
    await json("template import t.yaml")
  }
  const actions = async (words) => (await json(words, atTerminal)).rituals.map(({ action }) => action)
  await json("template apply old")
  expect(await actions("template apply new")).toEqual(["skipped", "skipped"])
  expect((await run("template apply new", { ...atTerminal, answers: ["n", "y"] })).stdout).toMatch(
    /b.* +updated \(prompt\)/
  )
  expect(await actions("template apply new --yes")).toEqual(["update", "unchanged"])
})

test("project create --template installs a pack, and the project becomes current", async () => {
  const { json } = await initialised()
  const project = await json("project create Web web --template solo-agent")
  expect(project).toMatchObject({
    key: "WEB",
    template_applied: { rituals: [{ name: "write-tests", action: "create" }] }
  })
  expect((await json("project show")).key).toBe("WEB")
  expect(await json("template list")).toMatchObject([{ name: "solo-agent" }])
})
