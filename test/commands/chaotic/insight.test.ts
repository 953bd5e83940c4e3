import { expect, it } from "vitest"
import { initialised } from "../../support/chaotic.js"

it("prime stays near 2 KB however much there is, and keeps the latest comments", async () => {
  const { run, json } = await initialised()
  const long = "長い話 ".repeat(120)
  for (let n = 1; n <= 10; n++) await json(["issue", "create", long, "--priority", "urgent"])
  for (let n = 1; n <= 4; n++) {
    await json("issue next")
    for (const word of ["first", "second", "third"]) await json(["issue", "comment", `APP-${n}`, `${word} ${long}`])
  }
  const { stdout } = await run("prime")
  expect(Buffer.byteLength(stdout)).toBeLessThan(2200)
  expect(stdout).toMatch(/app: second .*…\n +app: third/)
  expect(stdout).not.toContain("app: first")
  expect(await json("prime")).toMatchObject({ more_claims: true, more_ready: true })
})

it("draws a tree as text and as Mermaid, where a title stays text", async () => {
  const { run, json } = await initialised()
  await json(["issue", "create", 'Base"]\nclick n0 <b>'])
  await json("issue create Top --blocked-by APP-1")
  await json("issue create Part --parent APP-2 --blocked-by APP-1")
  expect((await run("issue tree APP-2")).stdout).toMatchInlineSnapshot(`
    "APP-2 [backlog] Top
    ├─ blocked by APP-1 [backlog] Base"] click n0 <b>
    └─ child APP-3 [backlog] Part
       └─ blocked by APP-1 [backlog] (shown above)
    "
  `)
  expect((await run("issue tree APP-2 --mermaid")).stdout).toMatchInlineSnapshot(`
    "flowchart TD
      n0["APP-2 Top<br>backlog"]
      n1["APP-1 Base#34;#93;#10;click n0 #60;b#62;<br>backlog"]
      n2["APP-3 Part<br>backlog"]
      n1 -->|blocks| n0
      n0 -.->|child| n2
      n1 -->|blocks| n2
    "
  `)
  expect((await run("issue why APP-2")).stdout).toMatchInlineSnapshot(`
    "APP-2 [backlog] Top
    It is not ready:
      It is blocked by APP-1 [backlog] Base"] click n0 <b>
        Finish that, or run: chaotic issue unblock APP-2 APP-1
    Nothing stops you closing it.
    "
  `)
})

it("--fields trims lists and views, reaches inside, and leaves errors whole", async () => {
  const { run, json } = await initialised()
  await json("label create api")
  await json("issue create One --label api")
  expect((await run("issue list --fields title,labels.name")).json).toEqual([
    { title: "One", labels: [{ name: "api" }] }
  ])
  const mistyped = await run("--fields titel,number issue show APP-1")
  expect([mistyped.json, mistyped.stderr]).toEqual([{ number: 1 }, expect.stringMatching(/no field "titel".*title/)])
  expect((await run("issue show APP-9 --fields title")).json).toMatchObject({ code: "not_found" })
})
