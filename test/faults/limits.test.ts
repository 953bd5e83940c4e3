import { once } from "node:events"
import { mkdirSync, truncateSync, writeFileSync } from "node:fs"
import { request as rawRequest } from "node:http"
import { join } from "node:path"
import { pipeline, Readable } from "node:stream"
import { text as textOf } from "node:stream/consumers"
import { describe, expect, test } from "vitest"
import { initialised } from "../support/chaotic.js"
import { request, serving } from "../support/http.js"
import { withAgent } from "../support/shwarm/agent.js"
import { endless, filled, nested, repeated } from "../support/sizes.js"

// Every process here runs under a cap far below what reading its input whole, or parsing it, would take.
const memoryMb = 400

const fullText = filled("é", 2_500_000)
const [textLimit, requestLimit, importLimit, nestingLimit] = ["5 MB", "10 MB", "1000 MB", "64 levels"]

const naming = (limit: string) => expect.stringContaining(limit)

const underCap = async () => {
  const workspace = await initialised()
  const output = async (words: string, stdin?) => {
    const { code, stdout, stderr } = await workspace.start(words, { stdin, memoryMb }).done
    expect(code, stderr).toBeLessThanOrEqual(2)
    return stdout
  }
  return {
    ...workspace,
    output,
    result: async (words: string, stdin?) => JSON.parse(await output(`${words} --json`, stdin)),
    /** Past its content, the file is a hole that takes no space. */
    file: (name: string, content: string, size?: number) => {
      writeFileSync(join(workspace.cwd, name), content)
      if (size) truncateSync(join(workspace.cwd, name), size)
      return name
    }
  }
}

const toolCall = (name: string, args: string, id = 1) =>
  `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"name":"${name}","arguments":${args}}}\n`
const issueWith = (description: string) => JSON.stringify({ title: "Work", description })
const padded = (json: string, bytes: number) => " ".repeat(bytes - Buffer.byteLength(json)) + json

describe("chaotic", () => {
  test("text from a file or stdin", async () => {
    const { result, file } = await underCap()
    const create = (source: string, stdin?) => result(`issue create Work --description ${source}`, stdin)
    expect((await create(`@${file("huge", "", 2e9)}`)).error).toContain(textLimit)
    expect((await create("-", endless("word "))).error).toContain(textLimit)
    expect((await create("-", `${fullText}x`)).error).toContain(textLimit)
    const { identifier, description } = await create(`@${file("full", fullText)}`)
    expect([identifier, description === fullText]).toEqual(["APP-1", true])
  })

  // The system allows no argument near 5 MB, but one can nest.
  test("JSON in an argument", async () => {
    const { result } = await underCap()
    const { error } = await result(`ritual create check Look --conditions {"labels__in":${nested(50_000)}}`)
    expect(error).toContain(nestingLimit)
  })

  test("a template", async () => {
    const { result, file } = await underCap()
    const load = (content: string, size?: number) => result(`template import ${file("t.yaml", content, size)}`)
    const holding = (value: string) => `name: mine\nsections:\n  later: ${value}\n`
    expect((await load("name: mine\n", 2e9)).error).toContain(textLimit)
    expect((await load(holding(nested(2_000_000)))).error).toContain(nestingLimit)
    expect((await load(holding(`\n    ${filled("- ", 4_000_000)}x`))).error).toContain(nestingLimit)
    expect((await load(holding(`[${filled("0,", 4_000_000)}]`))).error).toContain("limit of 100000 YAML tokens")
    expect((await load(holding(`[${nested(58)}, ${filled("x", 4_900_000)}]`))).name).toBe("mine")
  })

  test("an import from a file or a pipe", async () => {
    const { result, file, cwd } = await underCap()
    const first = '{"title":"One"}\n'
    expect((await result(`import ${file("huge", first, 1e9 + 1)}`)).error).toContain(importLimit)
    expect((await result("import -", endless(first))).error).toContain(importLimit)
    for (const [start, piece] of [
      [first, "x"],
      ['[{"title":"', "x"],
      ['Title,Status\n"', "x\n"]
    ]) {
      expect((await result("import -", [start, ...repeated(piece, 2e8)])).error).toContain("64 MB")
    }
    expect((await result("import -", ["Title,Status\n", ...repeated(",", 2e7)])).error).toContain("cells")
    for (const deep of [`{"title":"One","x":${nested(2e7)}}`, `[{"title":"One","x":${nested(2e7)}}]`]) {
      expect((await result("import -", deep)).error).toContain(nestingLimit)
    }
    mkdirSync(join(cwd, "tasks"))
    file("tasks/one.md", "---\ntitle: One\n---\n", 2e9)
    expect((await result("import .")).error).toContain("64 MB")
    file("tasks/one.md", `---\ntitle: ${nested(2e6)}\n---\n`)
    expect((await result("import .")).error).toContain(nestingLimit)

    const record = (fields: object) => JSON.stringify({ title: "One", description: fullText, ...fields })
    expect((await result("import -", record({ design: "More" }))).error).toContain(textLimit)
    const full = `${record({})}\n{"title":"Two","x":${nested(63)}}`
    expect(await result("import -", full)).toMatchObject({ created: 2 })
  })

  test("MCP on stdin", async () => {
    const { output, json } = await underCap()
    const lines = [
      ...repeated(" ", 5e8),
      toolCall("issue_create", '{"title":"The end of a line that was too long"}'),
      toolCall("issue_create", `{"title":${nested(4e6)}}`),
      toolCall("issue_create", issueWith(`${fullText}x`), 2),
      padded(toolCall("issue_create", issueWith(fullText), 3), 1e7 + 1)
    ]
    const answers = (await output("mcp", lines)).trim().split("\n")
    expect(answers.slice(0, 3)).toEqual([requestLimit, nestingLimit, textLimit].map(naming))
    expect((await json("issue list")).map(({ title }) => title)).toEqual(["Work"])
  })

  test("the server: our protocol, the REST routes, /mcp and import", async () => {
    const { serve, json } = await underCap()
    const { key: credential } = await json("auth keys create test")
    const { url } = await serve("", { memoryMb })
    const post = (path: string, body: string) => request(url, `POST ${path}`, { credential, body })
    /** Sends until it is answered, with no length unless one is given. */
    const flood = async (path: string, length = {}) => {
      const headers = { authorization: `Bearer ${credential}`, "content-type": "application/json", ...length }
      const upload = rawRequest(url + path, { method: "POST", headers })
      pipeline(Readable.from(endless(" ")), upload, () => {})
      const [response] = await once(upload, "response")
      const answer = `${response.statusCode} ${await textOf(response)}`
      upload.destroy()
      return answer
    }

    for (const [path, wrapped] of [
      ["/api/ops/issues.create", (fields) => `{"session":{"project":"APP"},"input":${fields}}`],
      ["/api/projects/APP/issues", (fields) => fields],
      ["/mcp", (fields) => toolCall("issue_create", fields)]
    ] as const) {
      for (const length of [{}, { "content-length": 1e7 + 1 }]) {
        expect(await flood(path, length)).toMatch(new RegExp(`^413 .*${requestLimit}`))
      }
      expect((await post(path, wrapped(`{"title":${nested(4e6)}}`))).text).toContain(nestingLimit)
      expect((await post(path, wrapped(issueWith(`${fullText}x`)))).text).toContain(textLimit)
      expect((await post(path, padded(wrapped(issueWith(fullText)), 1e7))).text).toContain("APP-")
    }
    const nesting = async (levels: number) =>
      post("/api/projects/APP/issues", `{"title":"T","x":${nested(levels - 1)}}`)
    expect([(await nesting(64)).status, (await nesting(65)).status]).toEqual([201, 422])

    const importPath = `/api/import?request=${encodeURIComponent('{"input":{"project":"APP"}}')}`
    for (const length of [{}, { "content-length": 1e9 + 1 }]) {
      expect(await flood(importPath, length)).toMatch(new RegExp(`^413 .*${importLimit}`))
    }
    expect((await post(importPath, nested(1e7))).text).toContain(nestingLimit)
    expect(await json("issue list")).toHaveLength(4)
  })
})

describe("shwarm", () => {
  const capped = async (env = {}) => {
    const { start } = await withAgent("review", env)
    return async (words: string, stdin?) => (await start(words, { stdin, memoryMb }).done).stdout
  }

  test("text from stdin or a file, and MCP", async () => {
    const output = await capped()
    expect(await output("post goal - --as @myra/a --json", endless("word "))).toContain(textLimit)
    expect(await output("login --key /dev/zero --json")).toContain(textLimit)
    const post = (text: string) => toolCall("post", `{"node":"goal","as":"@myra/a","text":${text}}`)
    const lines = [...repeated(" ", 5e8), "\n", post(nested(4e6)), post(`"${fullText}x"`)]
    const answers = (await output("mcp", lines)).trim().split("\n")
    expect(answers).toEqual([requestLimit, nestingLimit, textLimit].map(naming))
  })

  test.each([
    ["50 MB", () => endless("[0,")],
    [nestingLimit, () => [nested(1e7)]]
  ])("an answer past %s", async (limit, body) => {
    const origin = await serving((_, response) =>
      pipeline(Readable.from(body()), response.setHeader("content-type", "application/json"), () => {})
    )
    expect(await (await capped({ SHWARM_SERVER: origin }))("read goal --json")).toContain(limit)
  })
})
