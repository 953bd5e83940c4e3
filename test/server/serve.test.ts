import { once } from "node:events"
import { writeFileSync } from "node:fs"
import { request as rawRequest } from "node:http"
import { join } from "node:path"
import Ajv from "ajv/dist/2020.js"
import { expect, test } from "vitest"
import { initialised, makeWorkspace } from "../support/chaotic.js"
import { request } from "../support/http.js"

const served = async (env = {}, flags = "") => {
  const workspace = await initialised(env)
  const { key } = await workspace.json("auth keys create test")
  return { workspace, key, ...(await workspace.serve(flags)) }
}

test("the owner of a local store sets a password, logs in with it, and no secret is logged", async () => {
  const { workspace, key, url, child, done } = await served()
  const password = "correct-horse"
  await workspace.json("auth set-password --email ada@example.com --password -", { stdin: password })
  const remote = makeWorkspace({ CHAOTIC_API_URL: `${url}/api` })
  expect(await remote.json(`auth login --email ada@example.com --password ${password}`)).toMatchObject({ name: "ada" })

  const login = await request(url, "POST /api/auth/login", { body: { email: "ada@example.com", password } })
  const token = login.body.access_token
  await request(url, "POST /api/auth/login", { body: { email: "ada@example.com", password: "wrong-horse" } })
  const invite = { credential: token, body: { input: { email: "bo@example.com" } } }
  const invitation = (await request(url, "POST /api/ops/invitations.create", invite)).body
  for (const secret of [key, token, invitation.token]) {
    for (const line of [
      `POST /mcp/${secret}`,
      `GET /ws?token=${secret}`,
      `POST /api/teams/invitations/${secret}/accept`
    ]) {
      await request(url, line, { credential: secret })
    }
  }
  child.kill("SIGTERM")
  const { code, stderr } = await done
  expect(code).toBe(0)
  for (const secret of [key.slice(11), ...token.split("."), invitation.token, "horse"])
    expect(stderr).not.toContain(secret)
  const entries = stderr
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
  expect([entries[0].event, entries.at(-1).event]).toEqual(["started", "stopping"])
  expect(entries).toContainEqual(
    expect.objectContaining({
      level: "warn",
      path: "/api/auth/login",
      status: 401,
      code: "wrong_login",
      address: "127.0.0.1"
    })
  )
})

test("a stop lets a request under way finish, and sends a parked waiter away", async () => {
  const { workspace, key, url, child, done, shows } = await served()
  const ops = (name, input) => request(url, `POST /api/ops/${name}`, { credential: key, body: { input } })
  const { scope, cursor } = (await ops("events.open", { kind: "team" })).body
  const parked = ops("events.next", { scope, cursor, wait_ms: 25_000 })
  const headers = { authorization: `Bearer ${key}`, expect: "100-continue" }
  const slow = rawRequest(`${url}/api/ops/issues.create`, { method: "POST", headers })
  await once(slow, "continue")
  await ops("accounts.me", {})

  child.kill("SIGTERM")
  await shows("stderr", /"event":"stopping"/)
  expect(await parked).toMatchObject({ status: 503, body: { code: "stopping", transient: true } })
  slow.end(JSON.stringify({ input: { title: "Just in time", project: "APP" } }))
  const [response] = await once(slow, "response")
  expect(response.resume().statusCode).toBe(200)
  expect((await done).code).toBe(0)
  expect((await workspace.json("issue show APP-1")).title).toBe("Just in time")
})

test("requests past a limit are refused by name", async () => {
  const { key, url } = await served()
  const create = (body) => request(url, "POST /api/projects/APP/issues", { credential: key, body })
  expect((await create({ title: "t", description: "x".repeat(5_000_001) })).body.detail[0].msg).toContain("5 MB")
  expect((await create(`{"title":"t","x":${"[".repeat(99)}${"]".repeat(99)}}`)).body.detail[0].msg).toContain(
    "64 levels"
  )
  expect((await create({ title: "t", label_ids: Array(1001).fill("bug") })).body.detail[0].msg).toContain("1000")
  for (const length of [{ "content-length": 10_000_001 }, { "transfer-encoding": "chunked" }]) {
    const upload = rawRequest(`${url}/api/ops/issues.create`, { method: "POST", headers: length })
    upload.on("error", () => {}).write(" ".repeat(10_000_001))
    expect((await once(upload, "response"))[0].statusCode).toBe(413)
    upload.destroy()
  }
})

test("settings come from flags, then a file, then the environment", async () => {
  const file = join(makeWorkspace().root, "settings.json")
  writeFileSync(file, JSON.stringify({ default_lease_minutes: 1, cors_origins: ["https://app.example.com"] }))
  const env = { DEFAULT_LEASE_MINUTES: "9", HOST: "my-laptop", PORT: "1", OPEN_SIGNUP: "true", LOG_LEVEL: "error" }
  const { key, url, child, done } = await served(env, `--settings ${file}`)
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d{4,}$/)

  const body = { title: "t", status: "in_progress", assignee_id: "me" }
  const issue = (await request(url, "POST /api/projects/APP/issues", { credential: key, body })).body
  expect(Date.parse(issue.lease_expires_at) - Date.parse(issue.created_at)).toBe(60_000)
  const signup = { email: "bo@example.com", name: "Bo", password: "long enough" }
  expect((await request(url, "POST /api/auth/signup", { body: signup })).status).toBe(201)

  const from = (origin) => request(url, "OPTIONS /api/teams", { headers: { origin } })
  const listed = await from("https://app.example.com")
  expect([listed.status, listed.headers.get("access-control-allow-origin")]).toEqual([204, "https://app.example.com"])
  expect((await from("https://other.example.com")).status).toBe(403)
  child.kill("SIGTERM")
  expect((await done).stderr).toBe("")
})

test.each([
  [{ CORS_ORIGINS: "*" }, "CORS_ORIGINS must be"],
  [{ DEFAULT_LEASE_MINUTES: "soon" }, "DEFAULT_LEASE_MINUTES must be"],
  [{ DATABASE_URL: "mysql://ada:hunter2@127.0.0.1/db" }, "DATABASE_URL must be"],
  [{ SMTP_HOST: "127.0.0.1" }, "SMTP_FROM must be"]
])("the setting %o stops the start", async (env, message) => {
  const { code, stderr } = await makeWorkspace(env).run("serve --port 0")
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)])
  expect(stderr).not.toContain("hunter2")
})

test("the OpenAPI document describes our operations and the original's routes in valid JSON Schema", async () => {
  const { url, key } = await served()
  const { paths } = (await request(url, "GET /openapi.json")).body
  const ajv = new Ajv({ strict: false, validateFormats: false })
  const schemaOf = (part) => part?.content?.["application/json"]?.schema ?? {}
  for (const operation of Object.values(paths).flatMap(Object.values)) {
    for (const part of [operation.requestBody, ...Object.values(operation.responses)]) {
      expect(ajv.validateSchema(schemaOf(part))).toBe(true)
    }
  }
  const create = paths["/api/projects/{project}/issues"].post
  const body = { title: "t", estimate: 3, label_ids: [] }
  expect(ajv.validate(schemaOf(create.requestBody), body)).toBe(true)
  expect(ajv.validate(schemaOf(create.requestBody), { ...body, estimate: 101 })).toBe(false)
  const created = await request(url, "POST /api/projects/APP/issues", { credential: key, body })
  expect(ajv.validate(schemaOf(create.responses[201]), created.body)).toBe(true)
  expect(ajv.validate(schemaOf(paths["/api/ops/issues.get"].post.responses[200]), {})).toBe(false)
  expect(paths["/api/auth/login"].post.security).toEqual([])
})

test("a client that offers to upgrade to HTTP/2 gets a plain answer", async () => {
  const { url, key } = await served()
  const headers = { authorization: `Bearer ${key}`, connection: "Upgrade", upgrade: "h2c" }
  const [response] = await once(
    rawRequest(`${url}/api/projects/APP/issues`, { method: "POST", headers }).end('{"title":"t"}'),
    "response"
  )
  expect(response.resume().statusCode).toBe(201)
})
