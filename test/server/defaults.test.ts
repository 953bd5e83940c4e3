import { statSync } from "node:fs"
import { request } from "node:http"
import { expect, test } from "vitest"
import { makeWorkspace } from "../support/chaotic.js"

/** `fetch` will not set Host or Origin. */
const send = (url: string, { method = "GET", headers = {}, body = undefined } = {}) =>
  new Promise<{ status; headers; json }>((settle, reject) => {
    request(url, { method, headers: { "content-type": "application/json", ...headers } }, async (response) => {
      const text = Buffer.concat(await response.toArray()).toString()
      settle({ status: response.statusCode, headers: response.headers, json: text && JSON.parse(text) })
    })
      .on("error", reject)
      .end(body && JSON.stringify(body))
  })

const signUp = (url: string, name: string, headers = {}) =>
  send(`${url}/api/auth/signup`, {
    method: "POST",
    headers,
    body: { name, email: `${name}@example.com`, password: "long enough" }
  })

test("it makes a private store, listens on loopback, and takes only the first signup", async () => {
  const { serve, store, run } = makeWorkspace()
  const { url } = await serve()
  expect([url, statSync(store).mode & 0o777]).toEqual([expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+$/), 0o600])
  const statuses = (await Promise.all(["ada", "bo", "cy"].map((name) => signUp(url, name)))).map(({ status }) => status)
  expect(statuses.sort()).toEqual([201, 403, 403])
  expect((await run(`serve --port ${new URL(url).port} --json`)).json.code).toBe("cannot_listen")
})

test("with --open-signup anyone may, but no web page can", async () => {
  const { url } = await makeWorkspace().serve("--open-signup --allow-host tracker.example")
  const { host, port } = new URL(url)
  const hostile = [
    { host: `evil.example:${port}` },
    { origin: "https://evil.example" },
    { origin: "null" },
    { origin: "http://127.0.0.1:1" }
  ]
  for (const headers of hostile) expect((await signUp(url, "eve", headers)).status).toBe(403)
  const preflight = await send(`${url}/api/auth/signup`, {
    method: "OPTIONS",
    headers: { origin: "https://evil.example" }
  })
  expect(Object.keys(preflight.headers).filter((name) => name.startsWith("access-control"))).toEqual([])
  expect((await signUp(url, "ada", { origin: `http://${host}` })).status).toBe(201)
  expect((await signUp(url, "bo", { host: "tracker.example", origin: "https://tracker.example" })).status).toBe(201)
  expect(await signUp(url, "bo")).toMatchObject({ status: 400, json: { detail: expect.stringContaining("already") } })
})

test("a request cannot claim to be the local owner", async () => {
  const workspace = makeWorkspace()
  await workspace.json("init")
  const { url } = await workspace.serve()
  const body = { input: {}, session: { asOwner: true, agentHasOwnerRights: true } }
  expect((await send(`${url}/api/ops/accounts.me`, { method: "POST", body })).status).toBe(401)
})

test("a log that nobody reads does not stop it", async () => {
  const { url, child } = await makeWorkspace().serve()
  child.stderr.pause()
  const statuses = new Set()
  for (let n = 0; n < 1500; n++) statuses.add((await send(`${url}/api/${"a/".repeat(200)}`)).status)
  expect([...statuses]).toEqual([404])
})
