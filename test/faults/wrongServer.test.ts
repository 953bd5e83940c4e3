import { once } from "node:events"
import { createServer } from "node:http"
import { expect, onTestFinished, test } from "vitest"
import { makeWorkspace } from "../support/chaotic.js"

const failureAt = async (url: string, words: string) => {
  const { run } = makeWorkspace({ CHAOTIC_API_URL: url, CHAOTIC_TOKEN: "token" })
  return (await run(`${words} --json`)).json
}

const answering = async (status: number, body: string, headers = {}) => {
  const server = createServer((_, response) => response.writeHead(status, headers).end(body)).listen(0, "127.0.0.1")
  onTestFinished(() => void server.close())
  await once(server, "listening")
  return `http://127.0.0.1:${server.address().port}/api`
}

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
