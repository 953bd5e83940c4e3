import { execFileSync } from "node:child_process"
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, test } from "vitest"
import { asAgent, atTerminal, initialised, makeWorkspace, signedUp } from "../../support/chaotic.js"
import { makeRepository } from "../../support/git.js"

// Nothing listens there, and these commands make no request.
const url = "http://127.0.0.1:1/api"

const save = (folder: string, name: string, content: unknown) => {
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, name), typeof content === "string" ? content : JSON.stringify(content))
}

describe("init", () => {
  test("is what makes a store; it is private, repeatable and leaves the folder alone", async () => {
    const { run, json, cwd, home, store } = makeWorkspace()
    expect((await run("issue list --json")).json).toMatchObject({
      code: "no_tracker",
      hint: expect.stringContaining("chaotic init")
    })
    expect((await run("issue list --json", { env: { CHAOTIC_STORE: store } })).json.code).toBe("no_store")
    expect([(await json("status")).authenticated, existsSync(home)]).toEqual([false, false])
    const first = await json("init")
    expect(first).toMatchObject({ created: true, store, project: { name: "app", key: "APP" } })
    expect(await json("init")).toMatchObject({ created: false, project: { id: first.project.id } })
    await json("project use APP")
    expect([statSync(store).mode & 0o777, readdirSync(cwd)]).toEqual([0o600, []])
  })

  test("in another folder makes a project, or attaches to one by its key", async () => {
    const { json, run, root } = await initialised()
    const [twin, other] = [join(root, "twin/app"), join(root, "other")]
    for (const folder of [twin, other]) mkdirSync(folder, { recursive: true })
    expect((await run("issue list --json", { cwd: other })).json.code).toBe("no_project")
    expect((await json("init", { cwd: twin })).project.key).toBe("APP2")
    expect(await json("init --key app", { cwd: other })).toMatchObject({ created: false, project: { key: "APP" } })
  })

  test("binds all of a repository's worktrees, each of which is an agent", async () => {
    const { json, cwd, root } = makeWorkspace()
    await json("init --store ../elsewhere.db")
    makeRepository(cwd)
    execFileSync("git", ["worktree", "add", "-q", "../feature"], { cwd })
    const deep = join(root, "feature/src")
    mkdirSync(deep)
    await json("issue create Shared")
    expect(await json("issue list", { cwd: deep })).toMatchObject([{ title: "Shared", creator_name: "app" }])
    expect((await json("me", { cwd: deep })).name).toBe("feature")
  })
})

test("who is calling a local store", async () => {
  const { json, run } = await initialised()
  const { api_key } = await json("agent create keyed")
  const callers = [
    undefined,
    atTerminal,
    asAgent("bot"),
    { ...atTerminal, ...asAgent("auto") },
    { env: { CHAOTIC_API_KEY: api_key, CHAOTIC_AGENT: "bot" } }
  ]
  const names = []
  for (const caller of callers) names.push((await json("me", caller)).name)
  expect(names).toEqual(["app", "ada", "bot", "app", "keyed"])

  await json("project update --default-sprint-budget 5")
  expect((await run("project update --no-default-sprint-budget --json")).json.code).toBe("person_required")
  await json(`auth set-key ${(await json("auth keys create script")).key}`)
  expect((await json("project update --no-default-sprint-budget")).default_sprint_budget).toBeNull()
  await json("auth clear-key")
  expect((await json("me")).is_agent).toBe(true)
})

describe("which tracker", () => {
  test("the environment, then a profile, then the binding, then the config, then the default store", async () => {
    const { json, run, home, root, store } = await initialised()
    const where = async (words: string, extra?) => (await json(`config show ${words}`, extra)).tracker.location
    expect(await where("", { cwd: root })).toBe(store)
    save(home, "config.json", { token: "saved" })
    expect(await where("", { cwd: root })).toBe("http://localhost:24267/api")
    save(home, "config.json", { api_key: "ck_of_a_server", api_url: url })
    expect([await where(""), await where("--profile default"), await where("", { cwd: root })]).toEqual([
      store,
      url,
      url
    ])
    expect((await json("me")).name).toBe("app")
    expect(await where("", { env: { CHAOTIC_API_URL: "http://127.0.0.1:2" } })).toBe("http://127.0.0.1:2")
    expect(await where("--profile default", { env: { CHAOTIC_STORE: "/x.db" } })).toBe("/x.db")
    expect((await run("auth login --email a@example.com --password p --json")).json.code).toBe("local_store")
  })

  test("a repository's file names no store, and its URL gets no credential from elsewhere", async () => {
    const { json, run, home, cwd } = makeWorkspace({ CHAOTIC_TOKEN: "from-env" })
    save(home, "config.json", { api_key: "ck_global" })
    save(cwd, ".chaotic", { api_url: url, store: "/x.db", current_team: "t" })
    expect(await json("config show")).toMatchObject({
      api_url: url,
      has_token: false,
      has_api_key: false,
      team_id: "t"
    })
    expect((await run("auth login --email a@example.com --password p --json")).json.code).toBe("untrusted_url")
    await json("config set-url http://127.0.0.1:1/")
    expect(await json("config show")).toMatchObject({ api_url: url, has_token: true, has_api_key: true })
  })

  test("a damaged config is named, and not quoted", async () => {
    const { run, home } = makeWorkspace()
    save(home, "config.json", '{"api_key": ck_secret')
    const { code, json } = await run("issue list --json")
    expect([code, json.code, json.error]).toEqual([
      1,
      "bad_config",
      `${join(home, "config.json")} is not a JSON object.`
    ])
  })

  test("of several profiles one must be chosen, and each can be", async () => {
    const { json, run, home } = makeWorkspace()
    save(home, "config.json", { api_url: url, theme: "dark" })
    const key = `ck_${"12".repeat(32)}`
    await json(`profile create bot --api-url http://127.0.0.1:2 --api-key ${key}`)
    expect((await run("config show --json")).json).toMatchObject({
      code: "ambiguous_profile",
      profiles: ["bot", "default"]
    })
    expect((await run("issue list --help")).code).toBe(0)
    expect((await json("config show", { env: { CHAOTIC_PROFILE: "bot" } })).api_url).toBe("http://127.0.0.1:2/api")
    expect(
      JSON.stringify([await json("profile list"), await json("profile show bot"), await json("config show -p bot")])
    ).not.toContain(key)
    await json(`--profile=default auth set-key ${key}`)
    expect(JSON.parse(readFileSync(join(home, "config.json"), "utf8"))).toEqual({
      api_url: url,
      theme: "dark",
      api_key: key
    })
    expect(statSync(join(home, "config.json")).mode & 0o777).toBe(0o600)
    await json("profile delete bot -y")
    expect(await json("profile current")).toEqual({ name: "default" })
  })
})

test("with a server: signup, the original's config files, agents by name, logout and login", async () => {
  const server = await makeWorkspace().serve()
  const { json, run, cwd, home } = await signedUp(server.url)
  const status = await json("status")
  expect(JSON.parse(readFileSync(join(cwd, ".chaotic"), "utf8"))).toEqual({
    current_team: status.team.id,
    current_project: status.project.id
  })
  expect(await json("me", asAgent("bot"))).toMatchObject({ name: "bot", is_agent: true, parent_user_name: "Ada" })
  await json("team use app")
  expect((await run("issue list --json")).json.code).toBe("no_project")
  await json("auth logout")
  expect((await run("me --json")).json.code).toBe("unauthenticated")
  expect((await run("auth login --email ada-app@example.com --password wrong --json")).json.code).toBe("wrong_login")
  save(home, "config.json", { api_key: "ck_stale" })
  const prompted = await run("auth login", { ...atTerminal, answers: ["ada-app@EXAMPLE.com", "long-enough"] })
  expect([prompted.code, (await json("me")).name]).toEqual([0, "Ada"])

  server.child.kill("SIGTERM")
  expect((await server.done).code).toBe(0)
  expect((await run("issue list --json")).json.code).toBe("network_error")
  expect((await json("status")).user_error).toContain("Cannot reach")
})

test("at a terminal, a secret given as - is asked for unseen", async () => {
  const { run } = await initialised()
  const { stderr, stdout } = await run("auth set-key -", { columns: 80, answers: [`ck_${"ab".repeat(32)}`] })
  expect([stderr, stdout]).toEqual(["API key: \n", expect.stringContaining("the key ck_abababab…")])
})

test("status names the repository's file when there is one, as the original does", async () => {
  const { json, cwd } = makeWorkspace()
  writeFileSync(join(cwd, ".chaotic"), "{}")
  expect((await json("status")).config_path).toBe(join(cwd, ".chaotic"))
})
