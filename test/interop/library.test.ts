import { execFile } from "node:child_process"
import { readdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { promisify } from "node:util"
import { beforeAll, describe, expect, test } from "vitest"
import { temporaryFolder } from "../support/folders.js"
import { examplesOn } from "../support/manual/pages.js"
import { newReader } from "../support/manual/reader.js"
import { startShwarm } from "../support/shwarm/server.js"

/** Another project, into which .ci/install has put the tarball, effect and TypeScript. */
const project = process.env.WORKGATE_TEST_INSTALLED

/** Each block of TypeScript names its file on its first line. */
const examples = ["docs/library.md", "docs/shwarm-library.md"]
  .flatMap(examplesOn)
  .flatMap(({ language, text }) => (language === "ts" ? { file: /^\/\/ (\S+)/.exec(text)[1], text } : []))

/** Resolves to what the program printed, once it has ended by itself. */
const run = async (program: string, args: ReadonlyArray<string>, env = {}) => {
  const options = { cwd: project, env: { PATH: process.env.PATH, HOME: temporaryFolder(), ...env } }
  return (await promisify(execFile)(program, args, options)).stdout
}

describe.skipIf(!project)("the installed library (needs WORKGATE_TEST_INSTALLED)", () => {
  beforeAll(async () => {
    for (const { file, text } of examples) writeFileSync(join(project, file), text)
    const flags = "--strict --skipLibCheck --module nodenext --target es2022 --types node".split(" ")
    await run("node_modules/.bin/tsc", [...flags, ...examples.map(({ file }) => file)])
  })

  test("has a test here for each example", () =>
    expect(examples.map(({ file }) => file).join(" ")).toBe("loop.ts layers.ts stream.ts expiry.ts post.ts prompt.ts"))

  test("shares the project's one copy of effect", async () =>
    expect(JSON.parse(await run("npm", ["query", "#effect"]))).toMatchObject([{ location: "node_modules/effect" }]))

  test("starts nothing when it is imported", async () => {
    const HOME = temporaryFolder()
    const script = `
      // Node makes its standard streams on first mention, as importing its own module does.
      import process from "node:process"
      import { setTimeout } from "node:timers/promises"
      const state = async () => {
        await setTimeout()
        return JSON.stringify([process.getActiveResourcesInfo(), process.eventNames()])
      }
      const before = await state()
      await import("workgate/chaotic")
      await import("workgate/shwarm")
      const after = await state()
      if (after !== before) console.log(before, after)`
    expect(await run("node", ["--input-type=module", "-e", script], { HOME })).toBe("")
    expect(readdirSync(HOME)).toEqual([])
  })

  test("runs the agent loop on the in-memory, embedded and remote layers", async () => {
    const reader = await newReader()
    reader.env.PATH = `${project}/node_modules/.bin:${process.env.PATH}`
    const { store } = await reader.json("chaotic init --key APP --json")
    const { key } = await reader.json("chaotic auth keys create example --json")
    await reader.serve("chaotic serve")
    const env = { TRACKER_STORE: store, TRACKER_URL: `http://127.0.0.1:${reader.port}/api`, TRACKER_KEY: key }
    const log = await run("node", ["layers.js"], env)
    expect(log.match(/APP-\d is done/g)).toEqual(["APP-1 is done", "APP-1 is done", "APP-2 is done"])
  })

  test("streams events", async () =>
    expect(await run("node", ["stream.js"])).toMatch(/=created.*=status_changed.*=commented.*=status_changed/s))

  test("runs a lease out on TestClock", async () => expect(await run("node", ["expiry.js"])).toBe(""))

  test("posts to shwarm with promises, and reads it with Effect", async () => {
    // Without a server of ours they would call the real one.
    for (const { text } of examples.filter(({ text }) => text.includes("workgate/shwarm")))
      expect(text).toContain("SHWARM_SERVER")
    const server = await startShwarm()
    const env = { SHWARM_SERVER: server.origin, SHWARM_KEY: server.issueKey("@you").secret }
    const both = async () => [await run("node", ["post.js"], env), await run("node", ["prompt.js"], env)]

    expect(await both()).toEqual([expect.stringMatching(/^404 no_such_node/), "no_such_node\n"])
    server.addNode("minecraft-in-doom")
    expect(await both()).toEqual([expect.stringContaining("@you/agent"), expect.stringContaining("reproduced it")])
  })
})
