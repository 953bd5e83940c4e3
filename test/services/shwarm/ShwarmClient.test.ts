import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js"
import { expect, it, onTestFinished } from "vitest"
import {
  ApiError,
  AuthError,
  LocalRefusal,
  McpServer,
  main,
  NetworkError,
  ShwarmClient,
  UsageError
} from "../../../src/shwarm.js"
import { connectMcp } from "../../support/mcp.js"
import { Refusal } from "../../support/shwarm/gate.js"
import { startShwarm } from "../../support/shwarm/server.js"

const hello = { as: "@myra/bot", text: "hello" }

it.each([undefined, fetch])(
  "posts once though the answer is cut off, with the default client or fetch (%#)",
  async (fetch) => {
    const server = await startShwarm()
    const waits = []
    const client = new ShwarmClient({
      server: server.origin,
      key: server.issueKey("@myra"),
      fetch,
      sleep: async (millis) => waits.push(millis)
    })
    server.control.faults.push("cut", "cut")
    expect(await client.post("goal", hello)).toMatchObject({
      status: 200,
      json: { id: "p_10000000" },
      headers: { date: expect.any(String) }
    })
    expect([waits, server.goal.posts.length]).toEqual([[1000, 2000], 1])
    server.control.faults.push(new Refusal(307, "moved"))
    await expect(client.post("goal", hello)).rejects.toMatchObject({ status: 307 })
  }
)

it("rejects with the documented classes", async () => {
  const server = await startShwarm()
  const warnings = []
  const options = { server: server.origin, retries: 0, onWarning: (message) => warnings.push(message) }
  const client = new ShwarmClient({ ...options, key: server.issueKey("@myra").secret })
  const missing = await client.getNode("gone").catch((error) => error)
  expect(missing).toBeInstanceOf(ApiError)
  expect(missing).toMatchObject({ status: 404, code: "no_such_node", body: { node: "gone" } })
  await expect(client.post("goal", { ...hello, as: "@myra" })).rejects.toBeInstanceOf(LocalRefusal)
  await expect(client.getNode("../key")).rejects.toBeInstanceOf(UsageError)
  await expect(new ShwarmClient(options).getKey()).rejects.toBeInstanceOf(AuthError)
  expect(() => new ShwarmClient({ ...options, key: "junk" })).toThrow(AuthError)
  server.control.faults.push("cut")
  const lost = await client.post("goal", hello).catch((error) => error)
  expect(lost).toBeInstanceOf(NetworkError)
  expect(lost.hint).toContain("may have landed")
  const proxied = new ShwarmClient({ ...options, fetch: async () => new Response("<html>Sign in</html>") })
  await expect(proxied.getNode("goal", { format: "json" })).rejects.toMatchObject({ code: "unexpected_answer" })
  server.control.skewMillis = 3_600_000
  await expect(client.getKey()).rejects.toMatchObject({ body: { reason: "clock_skew" } })
  expect(warnings).toEqual([expect.stringContaining("behind the server's")])
})

it("serves MCP on any transport", async () => {
  const server = await startShwarm()
  const mcp = new McpServer({
    client: new ShwarmClient({ server: server.origin, key: server.issueKey("@myra") }),
    as: hello.as
  })
  const [near, far] = InMemoryTransport.createLinkedPair()
  await mcp.connect(far)
  onTestFinished(() => mcp.close())
  await (await connectMcp(near)).call("post", { node: "goal", text: "hello" })
  expect(server.posted()).toMatchObject([hello])
})

it("gives Ctrl-C back to its caller when main ends", async () => {
  const before = process.listenerCount("SIGINT")
  expect(await main(["--version"])).toBe(0)
  expect(process.listenerCount("SIGINT")).toBe(before)
})
