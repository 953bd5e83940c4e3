import { pipeline, Readable } from "node:stream"
import * as Effect from "effect/Effect"
import { expect, test } from "vitest"
import { serverHeader } from "../../src/schemas/chaotic/wire.js"
import { exchange } from "../../src/services/chaotic/exchange.js"
import { liveHttpClient } from "../../src/services/Http.js"
import { makeWorkspace } from "../support/chaotic.js"
import { serving } from "../support/http.js"
import { endless } from "../support/sizes.js"

const failureAt = async (url: string, words: string) => {
  const { run } = makeWorkspace({ CHAOTIC_API_URL: url, CHAOTIC_TOKEN: "token" })
  return (await run(`${words} --json`)).json
}

const answering = (status: number, body: string, headers = {}) =>
  serving((_, response) => response.writeHead(status, headers).end(body)).then((origin) => `${origin}/api`)

test.each([
  [200, "<html>"],
  [200, "null"],
  [200, "[null]"],
  [200, "[{}]"],
  [422, '{"detail":[null]}']
])("a server that answers %i %s is blamed for it", async (status, body) => {
  const url = await answering(status, body)
  for (const words of ["issue start APP-1", "team use Team"]) {
    expect((await failureAt(url, words)).code).toBe("bad_reply")
  }
})

test("an endless reply is given up at a limit, and not asked for again", async () => {
  let requests = 0
  const origin = await serving((_, response) => {
    requests++
    pipeline(Readable.from(endless("[0,")), response.setHeader("content-type", "application/json"), () => {})
  })
  const { start } = makeWorkspace({ CHAOTIC_API_URL: `${origin}/api`, CHAOTIC_TOKEN: "token" })
  const { json } = await start("me --json", { memoryMb: 400 }).done
  expect([json.code, json.error, requests]).toEqual(["bad_reply", expect.stringContaining("50 MB limit"), 1])
})

test.each([
  ["of our own server", { [serverHeader]: "1" }],
  ["of a stated length", { "content-type": "application/json", "content-length": 51_000_002 }]
])("a larger reply %s is read whole", async (_, headers) => {
  const url = await answering(200, `${" ".repeat(51_000_000)}[]`, headers)
  const asking = Effect.flatMap(liveHttpClient, (client) => exchange(client, url, { method: "GET", path: "/" }))
  expect((await Effect.runPromise(asking)).body).toEqual([])
})

test("a redirect is named, and not followed", async () => {
  const url = await answering(301, "", { location: "/elsewhere" })
  expect((await failureAt(url, "me")).error).toContain("redirects to /elsewhere")
})

test("a wait that never reached its server does not claim that nothing happened", async () => {
  const { run } = makeWorkspace({ CHAOTIC_API_URL: await answering(503, ""), CHAOTIC_TOKEN: "token" })
  expect(await run("await team --timeout 1")).toMatchObject({
    code: 124,
    stderr: expect.stringContaining("without reaching the tracker")
  })
})

test("our server's URL without /api gets a hint", async () => {
  const { url } = await makeWorkspace().serve()
  expect(await failureAt(url, "me")).toMatchObject({ code: "bad_reply", hint: expect.stringContaining("/api") })
})
