import * as fs from "node:fs"
import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { makeWorld } from "../../support/backings.js"
import { initialised, makeWorkspace } from "../../support/chaotic.js"

const statuses = ({ json }) => json.checks.map(({ check, status }) => `${check} ${status}`)

it("passes a sound store, and names the fix for one that is shared, damaged or missing", async () => {
  const { run, store } = await initialised()
  const sound = await run("doctor --json")
  expect([sound.code, statuses(sound)]).toEqual([0, ["config ok", "store ok", "clock ok", "identity ok", "project ok"]])

  fs.chmodSync(store, 0o644)
  expect((await run("doctor")).stdout).toContain(`chmod 600 '${store}'`)
  fs.writeFileSync(store, "not a database".repeat(100))
  const damaged = await run("doctor --json")
  expect([damaged.code, damaged.json.checks.at(-1)]).toMatchObject([
    1,
    { check: "store", fix: expect.stringMatching(/backup/) }
  ])
  fs.rmSync(store)
  expect((await run("doctor --json")).json.checks.at(-1).fix).toContain("chaotic init")
})

it("names a settings file that cannot be read", async () => {
  const { run, home } = makeWorkspace()
  expect((await run("doctor --json")).json.checks).toMatchObject([{ check: "config", status: "failed" }])
  fs.mkdirSync(home)
  fs.writeFileSync(`${home}/config.json`, "{")
  expect((await run("doctor")).stdout).toContain("config.json is not a JSON object")
})

it.scoped("tells a wrong clock and a wrong key from a wrong URL", () =>
  Effect.gen(function* () {
    const { origin } = yield* makeWorld("remote")
    const doctor = (url) => makeWorkspace({ CHAOTIC_API_URL: url, CHAOTIC_API_KEY: "ck_0" }).effect("doctor --json")
    // The test's clock stands at 1970.
    expect(statuses(yield* doctor(`${origin}/api`))).toEqual([
      "config ok",
      "server ok",
      "clock warning",
      "identity failed"
    ])
    expect(statuses(yield* doctor(`${origin}/api/nope`))).toEqual(["config ok", "server failed"])
  })
)
