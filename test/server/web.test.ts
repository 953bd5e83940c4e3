import { existsSync } from "node:fs"
import { expect, it } from "vitest"
import { asAgent, atTerminal, initialised, makeWorkspace, signedUp } from "../support/chaotic.js"

const env = { BROWSER: "true" }

const operation = async (origin: string, name: string, input: object, token?: string) => {
  const headers = token ? { authorization: `Bearer ${token}` } : {}
  return (await fetch(`${origin}/api/ops/${name}`, { method: "POST", headers, body: JSON.stringify({ input }) })).json()
}

/** The name of the person whom a login link logs in. */
const holderOf = async (link: string) => {
  const { origin, hash } = new URL(link)
  const { access_token } = await operation(origin, "loginLinks.redeem", { code: hash.replace("#login=", "") })
  return (await operation(origin, "accounts.me", {}, access_token)).name
}

const firstLine = async (started) => JSON.parse((await started.shows("stdout", /.*\n/))[0])

it("serves the page at each of its addresses under a strict policy, and nothing else", async () => {
  const { url } = await makeWorkspace().serve()
  const get = (path: string) => fetch(url + path, { headers: { accept: "text/html" } })
  const cliAuth = (callback: string) => `/cli-auth?state=s&callback=${encodeURIComponent(callback)}`
  for (const [path, status, type] of [
    ...["/", "/issue/APP-1", "/document/x", "/invite/x", "/settings", "/settings/keys"].map((path) => [
      path,
      200,
      "html"
    ]),
    [cliAuth("http://localhost:5000/callback"), 200, "html"],
    [cliAuth("http://localhost@example.com/"), 400, "html"],
    [cliAuth("javascript://localhost/%0aalert(1)"), 400, "html"],
    ["/cli-auth", 400, "html"],
    ["/nowhere", 404, "html"],
    ["/api/nowhere", 404, "json"],
    ["/assets/..%2Fchaotic.cjs", 404, "json"]
  ]) {
    const response = await get(path)
    expect([response.status, response.headers.get("content-type")], path).toEqual([
      status,
      expect.stringContaining(type)
    ])
  }

  const page = await get("/")
  expect(page.headers.get("content-security-policy")).toMatch(/^default-src 'none'; script-src 'self';/)
  const assets = [...(await page.text()).matchAll(/(?:src|href)="([^"]+)"/g)].map(([, path]) => path)
  expect(assets).toHaveLength(3)
  for (const path of assets) {
    const { status, headers } = await get(path)
    expect([status, headers.get("content-encoding")], path).toEqual([200, "gzip"])
  }
})

it("has serve --json give a login link only for a local owner, and not to a named agent", async () => {
  const { start } = await initialised()
  expect(await holderOf((await firstLine(start("serve --port 0 --json"))).login_url)).toBe("ada")
  expect(await firstLine(start("serve --port 0 --json", asAgent("bot")))).not.toHaveProperty("login_url")

  const team = makeWorkspace()
  await signedUp((await team.serve()).url)
  expect(await firstLine(team.start("serve --port 0 --json"))).not.toHaveProperty("login_url")
})

it("has ui serve a local store until it is stopped, and later commands use that server", async () => {
  const { start, json, run, store } = await initialised(env)
  await json("issue create One")
  expect((await run("issue open APP-1 --json")).json.code).toBe("not_served")
  expect((await run("ui --json", asAgent("bot"))).json.code).toBe("forbidden")

  const ui = start("ui --json")
  const { login_url, opened } = await firstLine(ui)
  const { origin } = new URL(login_url)
  expect([await holderOf(login_url), opened]).toEqual(["ada", true])
  expect((await json("ui")).url).toContain(origin)

  // Only a person at a terminal is handed a login without asking for one.
  const url = `${origin}/issue/APP-1`
  expect(await json("issue open APP-1")).toEqual({ id: expect.any(String), identifier: "APP-1", url, opened: true })
  expect(await json("issue open APP-1", { ...atTerminal, ...asAgent("bot") })).not.toHaveProperty("login_url")
  expect(await holderOf((await json("issue open APP-1", atTerminal)).login_url)).toBe("ada")

  ui.child.kill("SIGINT")
  expect([(await ui.done).code, existsSync(`${store}.server`)]).toEqual([0, false])
})

it("does not take a killed server for a live one", async () => {
  const { serve, json, run } = await initialised(env)
  await json("issue create One")
  const server = await serve()
  server.child.kill("SIGKILL")
  await server.done
  expect((await run("issue open APP-1 --json")).json.code).toBe("not_served")
})

it("has ui log in to a configured server as the holder of the credential", async () => {
  const { url } = await makeWorkspace().serve()
  const { json } = await signedUp(url)
  expect(await holderOf((await json("ui --no-browser")).login_url)).toBe("Ada")
  expect(await json("ui --no-browser", asAgent("bot"))).not.toHaveProperty("login_url")
})
