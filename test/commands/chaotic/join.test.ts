import { existsSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { it } from "@effect/vitest"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as TestClock from "effect/TestClock"
import { expect, test } from "vitest"
import { Subprocess } from "../../../src/services/Subprocess.js"
import { makeWorld } from "../../support/backings.js"
import { atTerminal, makeWorkspace } from "../../support/chaotic.js"

/** Starts `init`, and gives the page that it opens with a way to answer as the browser would. */
const startLogin = Effect.fnUntraced(function* (workspace, words: string) {
  const opened = yield* Deferred.make<URL>()
  const subprocess = Layer.succeed(Subprocess, { launch: ({ args }) => Deferred.succeed(opened, new URL(args[0])) })
  const running = yield* Effect.fork(workspace.effect(words, { subprocess }))
  const page = yield* Deferred.await(opened)
  const { callback, state } = Object.fromEntries(page.searchParams)
  const answer = (query) => Effect.promise(() => fetch(`${callback}?${new URLSearchParams({ state, ...query })}`))
  return { page, callback, answer, ended: Fiber.join(running) }
})

it.scoped("init --url logs in through the browser, and says how to bring the folder's issues", () =>
  Effect.gen(function* () {
    const { origin, ownerKey, owner, team, project } = yield* makeWorld("remote")
    const workspace = makeWorkspace()
    yield* workspace.effect("init --key OLD")
    yield* workspace.effect("issue create Earlier")
    writeFileSync(join(workspace.home, "config.json"), '{"token":"for another server"}')
    const { page, callback, answer, ended } = yield* startLogin(workspace, `init --url ${origin}/api/`)
    expect([page.origin, page.pathname, new URL(callback).hostname]).toEqual([origin, "/cli-auth", "127.0.0.1"])
    yield* answer({ key: ownerKey, team: team.id, project: project.id })
    const { code, stdout, stderr } = yield* ended
    expect([code, stdout]).toEqual([0, expect.stringContaining(`CHAOTIC_STORE='${workspace.store}' chaotic export`)])
    expect(stdout + stderr).not.toContain(ownerKey)
    const saved = JSON.parse(readFileSync(join(workspace.home, "config.json"), "utf8"))
    expect(saved).toEqual({ api_url: `${origin}/api`, api_key: ownerKey })
    const exported = yield* workspace.effect("export", { env: { CHAOTIC_STORE: workspace.store } })
    writeFileSync(join(workspace.cwd, "issues.jsonl"), exported.stdout)
    expect((yield* workspace.effect("import issues.jsonl")).code).toBe(0)
    expect((yield* owner.call("issues.list", {})).items).toMatchObject([{ title: "Earlier" }])
  })
)

it.scoped("a login that fails changes nothing", () =>
  Effect.gen(function* () {
    const { origin, ownerKey } = yield* makeWorld("remote")
    const workspace = makeWorkspace()
    yield* workspace.effect("init --key OLD")
    for (const query of [{ key: ownerKey, state: "other" }, { error: "denied" }, { key: "ck_unknown" }, undefined]) {
      const { answer, ended } = yield* startLogin(workspace, `init --url ${origin} --json`)
      yield* query ? answer(query) : TestClock.adjust("5 minutes")
      expect((yield* ended).code).toBe(1)
    }
    expect(existsSync(join(workspace.home, "config.json"))).toBe(false)
    expect((yield* workspace.effect("project show --json")).json.key).toBe("OLD")
  })
)

test("a server that only the repository names gets no login", async () => {
  const { run, cwd } = makeWorkspace()
  writeFileSync(join(cwd, ".chaotic"), '{"api_url":"http://127.0.0.1:1/api"}')
  expect((await run("init --json")).json.code).toBe("untrusted_url")
  expect((await run("quickstart", atTerminal)).stderr).toContain("not trusted")
})

test("quickstart needs a terminal, stops on Ctrl-C, and makes a local tracker when given no server", async () => {
  const { run, json } = makeWorkspace()
  expect((await run("quickstart")).code).toBe(1)
  expect((await run("quickstart", atTerminal)).code).toBe(130)
  expect((await run("quickstart", { ...atTerminal, answers: ["", "First"] })).code).toBe(0)
  expect(await json("issue list")).toMatchObject([{ identifier: "APP-1", title: "First", creator_name: "ada" }])
})

it.scoped("quickstart signs up on a server, and asks again after a refusal", () =>
  Effect.gen(function* () {
    const { origin } = yield* makeWorld("remote", { openSignup: true })
    const { effect } = makeWorkspace()
    const account = ["n", "Bo", "bo@example.com", "short", "Bo", "bo@example.com", "long-enough"]
    const answers = [...account, "Night Shift", "", "Mobile", "!", "Mobile", "", "First"]
    expect((yield* effect(`quickstart --url ${origin}`, { ...atTerminal, answers })).code).toBe(0)
    expect((yield* effect("team show --json")).json.key).toBe("NS")
    expect((yield* effect("quickstart", { ...atTerminal, answers: ["Second"] })).stdout).toContain("MOBI-2")
  })
)

it.scoped("on a closed server, signup and quickstart take an invitation and join its team", () =>
  Effect.gen(function* () {
    const { origin, owner } = yield* makeWorld("remote")
    const invite = (email) => Effect.map(owner.call("invitations.create", { email }), ({ token }) => token)
    const bo = makeWorkspace({ CHAOTIC_API_URL: `${origin}/api` })
    const link = `${origin}/invite/${yield* invite("bo@example.com")}/`
    const signup = "auth signup --name Bo --email bo@example.com --password long-enough"
    expect(yield* bo.effect(signup)).toMatchObject({ code: 1, stderr: expect.stringContaining("--invitation") })
    expect((yield* bo.effect(`${signup} --invitation ${link}`)).code).toBe(0)

    const answers = ["n", "Cy", "cy@example.com", "long-enough", yield* invite("cy@example.com"), "First"]
    const quickstart = yield* makeWorkspace().effect(`quickstart --url ${origin}`, { ...atTerminal, answers })
    expect(quickstart.stdout).toContain("APP-1")
    const { items } = yield* owner.call("teams.members", {})
    expect(items.map(({ user_name }) => user_name).sort()).toEqual(["Ada", "Bo", "Cy"])
  })
)
