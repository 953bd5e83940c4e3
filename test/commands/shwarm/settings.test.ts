import { chmodSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { expect, it } from "vitest"
import { Files } from "../../../src/services/Files.js"
import { Host } from "../../../src/services/Host.js"
import { Settings } from "../../../src/services/shwarm/Settings.js"
import { temporaryFolder } from "../../support/folders.js"
import { withAgent } from "../../support/shwarm/agent.js"
import { startShwarm } from "../../support/shwarm/server.js"

const keyless = async (config?: string) => {
  const agent = await withAgent("review", { SHWARM_KEY: undefined })
  const folder = agent.env.SHWARM_CONFIG_DIR
  if (config !== undefined) {
    mkdirSync(folder)
    writeFileSync(`${folder}/config.toml`, config)
  }
  const login = (flags = "") => agent.shwarm(`login --key - ${flags}`.trim(), { stdin: agent.key.secret })
  return { ...agent, folder, login, config: () => readFileSync(`${folder}/config.toml`, "utf8") }
}

it("saves a login privately, and forgets it", async () => {
  const { shwarm, login, folder, config, server } = await keyless()
  expect((await login("--as @myra/bot")).code).toBe(0)
  const modes = ["", "/keys", "/config.toml", "/keys/default.key"].map((path) => statSync(folder + path).mode & 0o777)
  expect(modes).toEqual([0o700, 0o700, 0o600, 0o600])
  expect((await shwarm("whoami")).stdout).toMatch(
    /key-0 \(laptop\).*@myra\/\*.*@myra\/bot.*Grant on \*.*never.*default/s
  )

  chmodSync(`${folder}/keys/default.key`, 0o644)
  expect((await shwarm("whoami")).stderr).toContain("chmod 600")

  expect((await shwarm("logout")).stdout).toContain(`${server.origin}/keys`)
  expect(existsSync(`${folder}/keys/default.key`)).toBe(false)
  expect(config()).toBe(
    `default_profile = "default"\n\n[profile.default]\nserver = "${server.origin}"\nas = "@myra/bot"\n`
  )
})

it("keeps comments, unknown settings and other profiles", async () => {
  const before =
    '# mine\r\nn = 1\r\n\r\n[profile.work] # job\r\nkeyid = "old" # note\r\nlist = [1]\r\n\r\n# next\r\n[profile.b]\r\nas = "@b/b"\r\n'
  const { login, config, server } = await keyless(`\uFEFF${before}`)
  expect((await login("--profile work")).code).toBe(0)
  expect(config()).toBe(
    before
      .replace("n = 1", 'n = 1\r\ndefault_profile = "work"')
      .replace('"old"', '"key-0"')
      .replace("[1]", `[1]\r\nserver = "${server.origin}"\r\nsecret_file = "keys/work.key"`)
  )
})

it.each(["login --key -", "logout"])("does not switch the default profile on `%s` of another", async (line) => {
  const { shwarm, key } = await keyless('[profile.default]\n[profile.b]\nkeyid = "old"\n')
  expect((await shwarm(`${line} --profile b`, { stdin: key.secret })).code).toBe(0)
  expect((await shwarm("logout --json")).json.profile).toBe("default")
})

it.each(['profile = { default = { as = "@myra/a" } }\n', "as = shwarm_sk_oops\n", "default_profile = 1\n"])(
  "changes nothing when it cannot use %j",
  async (text) => {
    const { login, config, folder } = await keyless(text)
    const result = await login("--json")
    expect(result).toMatchObject({ code: 2, json: { error: "config" } })
    expect(result.stdout).not.toContain("oops")
    expect([config(), existsSync(`${folder}/keys`)]).toEqual([text, false])
  }
)

it("saves nothing for a refused name, a broken key, or a key in the environment", async () => {
  const { shwarm, login, folder, key } = await keyless()
  expect((await login("--as @ana/bot")).code).toBe(3)
  expect((await shwarm("login --key - --json", { stdin: key.secret.slice(0, -1) })).json.error).toBe("bad_key")
  expect(await shwarm("login", { env: { SHWARM_KEY: key.secret } })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Nothing was saved")
  })
  expect(existsSync(folder)).toBe(false)
})

it("never repeats a key that was typed in the wrong place", async () => {
  const { shwarm, key, server } = await withAgent()
  const lines = [
    "login --key $",
    "login $",
    "$",
    "whoami --$",
    "read $",
    "read a --before $",
    "post goal hi --as $",
    "whoami --profile $",
    "mentions --limit $"
  ]
  for (const line of lines.flatMap((line) => [line, `${line} --json`])) {
    const { code, stdout, stderr } = await shwarm(line.replace("$", () => key.secret))
    expect(code).toBeGreaterThan(0)
    expect(stdout + stderr).not.toContain(key.seed.slice(0, 12))
  }
  expect(server.requests).toEqual([])
})

it("prefers the flag's server to the variable's, and that to the profile's", async () => {
  const [flagged, saved] = [await startShwarm(), await startShwarm()]
  const { shwarm, server } = await keyless(`[profile.default]\nserver = "${saved.origin}/some/page"\n`)
  await shwarm(`find --server ${flagged.origin}`)
  await shwarm("find")
  await shwarm("find", { env: { SHWARM_SERVER: "" } })
  expect([flagged, server, saved].map(({ requests }) => requests.length)).toEqual([1, 1, 1])
})

it("sends the staging password to SHWARM_SERVER alone", async () => {
  const { shwarm, server } = await withAgent()
  const other = await startShwarm()
  server.control.password = "team:hunter2"
  const env = { SHWARM_BASIC_AUTH: "team:hunter2" }
  expect((await shwarm("read goal")).stderr).toContain("SHWARM_BASIC_AUTH")
  expect((await shwarm("read goal", { env })).code).toBe(0)

  expect((await shwarm(`read ${other.origin}/w/goal`, { env })).stderr).toContain("without your key")
  expect(other.requests[0].headers.signature).toBeUndefined()
  expect((await shwarm(`read goal --server ${other.origin}`, { env })).stderr).toContain("was not sent")
  expect(other.requests.filter(({ headers }) => headers.authorization)).toEqual([])
})

// These build the settings alone, with no HTTP client to send anything.
const settingsFor = (env) =>
  Settings.pipe(
    Effect.provide(Settings.layer({ onWarning: () => Effect.void })),
    Effect.provide([Files.layer, Layer.succeed(Host, { env, cwd: "/", home: temporaryFolder(), platform: "linux" })]),
    Effect.merge,
    Effect.runSync
  )

it("withholds the staging password from the real site", () => {
  const { client } = settingsFor({ SHWARM_SERVER: "https://shwarm.org", SHWARM_BASIC_AUTH: "team:hunter2" })
  expect(client).toMatchObject({ server: "https://shwarm.org", basicAuth: undefined })
})

it("takes plain http for loopback alone", () => {
  expect(settingsFor({ SHWARM_SERVER: "http://example.invalid" })._tag).toBe("UsageError")
  expect(settingsFor({ SHWARM_SERVER: "http://[::1]:8080/page" }).client.server).toBe("http://[::1]:8080")
})
