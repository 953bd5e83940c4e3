import { Client } from "@modelcontextprotocol/sdk/client/index.js"
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js"
import { expect, onTestFinished, test } from "vitest"
import { definition } from "../../src/mcp/chaotic/definition.js"
import { initialised } from "../support/chaotic.js"
import { request } from "../support/http.js"

test("/mcp serves the tools of chaotic mcp to an API key, in a header or in the path", async () => {
  const workspace = await initialised()
  const { api_key: key } = await workspace.json("agent create bot")
  const { url } = await workspace.serve()
  const connect = async (path: string, headers = {}) => {
    const client = new Client({ name: "test", version: "1" })
    onTestFinished(() => client.close())
    await client.connect(new StreamableHTTPClientTransport(new URL(url + path), { requestInit: { headers } }))
    return client
  }
  const call = async (client, name, args) =>
    JSON.parse((await client.callTool({ name, arguments: args })).content[0].text)

  const byHeader = await connect("/mcp", { authorization: `Bearer ${key}` })
  expect((await byHeader.listTools()).tools.map(({ name }) => name)).toEqual(Object.keys(definition("stdio").tools))
  expect(await call(byHeader, "issue_create", { title: "One" })).toMatchObject({
    identifier: "APP-1",
    creator_name: "bot"
  })
  const byPath = await connect(`/mcp/${key}`)
  expect((await call(byPath, "issue_list", {})).issues).toMatchObject([{ title: "One" }])
  expect((await call(byPath, "issue_view", { identifier: "APP-9" })).code).toBe("not_found")

  const ping = { jsonrpc: "2.0", id: 1, method: "ping" }
  for (const credential of [undefined, "a.login.token", `ck_${"0".repeat(64)}`]) {
    expect(await request(url, "POST /mcp", { credential, body: ping })).toMatchObject({
      status: 401,
      body: { error: expect.any(String) }
    })
  }
  expect((await request(url, "POST /mcp", { credential: key, body: "{" })).body.error.code).toBe(-32700)
  expect((await request(url, "GET /mcp", { credential: key })).status).toBe(405)
})
