import { spawnSync } from "node:child_process"
import { once } from "node:events"
import * as fs from "node:fs"
import { createServer } from "node:net"
import { dirname, join, resolve } from "node:path"
import { describe, expect, onTestFinished, test } from "vitest"
import { builtPath, finished } from "../../support/built.js"
import { makeWorkspace } from "../../support/chaotic.js"
import { temporaryFolder } from "../../support/folders.js"
import { freePort, request } from "../../support/http.js"

const standIn = resolve(import.meta.dirname, "../../support/standInSupervisor.cjs")

/** A home with stand-ins for the supervisors and npm alone on its PATH, and workgate installed under its own prefix. */
const machine = (platform = "linux") => {
  const home = join(temporaryFolder(), `a "100%" $odd <&> home`)
  const bin = temporaryFolder()
  const prefix = temporaryFolder()
  const installed = join(prefix, "lib/node_modules/workgate")
  fs.mkdirSync(home)
  fs.cpSync(dirname(builtPath("chaotic")), join(installed, "dist"), { recursive: true })
  fs.symlinkSync(fs.realpathSync("node_modules"), join(installed, "node_modules"))

  const tool = (name, script) => fs.writeFileSync(join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 })
  for (const name of ["systemctl", "journalctl", "launchctl"])
    tool(name, `exec ${process.execPath} ${standIn} ${name} "$@"`)
  tool("tail", 'exec /usr/bin/tail "$@"')
  const shim = join(bin, "platform.cjs")
  // SQLite picks its prebuilt module by the platform, so it must see the real one.
  const seen = `new Error().stack.includes("better-sqlite3") ? "linux" : "${platform}"`
  fs.writeFileSync(shim, `Object.defineProperty(process, "platform", { get: () => ${seen} })`)

  const read = (path) => fs.readFileSync(join(home, path), "utf8")
  const run = (words: string, env = {}) => {
    const argv = ["-r", shim, join(installed, "dist/chaotic.cjs"), ...words.split(" ")]
    const result = spawnSync(process.execPath, argv, {
      cwd: home,
      env: { HOME: home, PATH: bin, ...env },
      encoding: "utf8"
    })
    return finished(result.status, result)
  }
  onTestFinished(() => void spawnSync(join(bin, "systemctl"), ["stop"], { env: { HOME: home } }))
  return { home, prefix, installed, tool, read, run, json: (words, env?) => run(`${words} --json --yes`, env).json }
}

// The stand-ins read /proc.
describe.runIf(process.platform === "linux")("chaotic system", () => {
  test.each([
    ["linux", ".config/systemd/user/chaotic.service"],
    ["darwin", "Library/LaunchAgents/com.chaotic.server.plist"]
  ])("on %s, from install to uninstall", async (platform, definition) => {
    const { home, json, run, read } = machine(platform)
    expect(json("system status")).toEqual({ installed: false })
    expect(json("system start").code).toBe("not_installed")

    const { url, store } = json(`system install --port ${await freePort()}`)
    expect(json("system status")).toMatchObject({ running: true, healthy: true, url, version: expect.any(String) })
    expect(json("system install").code).toBe("already_exists")
    expect(json("system start").changed).toBe(false)
    expect(json("auth signup --name Ada --email ada@example.com --password long-enough").name).toBe("Ada")
    expect(run("system logs -n 5").stdout).toContain('"path":"/api/ops/accounts.signUp"')

    const { stamp } = json("system backup")
    json("team create Later LATE")
    expect(json("system backup --list")).toMatchObject([{ stamp }])
    expect(json("system backup --restore latest").code).toBe("person_required")
    json("system backup --restore latest", { CHAOTIC_API_KEY: json("auth keys create script").key })
    expect(json("team list")).toEqual([])

    const moved = json(`system reconfigure --port ${await freePort()}`)
    expect(JSON.parse(read(".chaotic/config.json")).api_url).toBe(`${moved.url}/api`)
    // The port is taken at the new address, so the server goes back to where it was.
    await once(createServer().listen(moved.port, "127.0.0.2").unref(), "listening")
    expect(json("system reconfigure --host 127.0.0.2").code).toBe("cannot_listen")
    expect(json("me").name).toBe("Ada")

    expect([json("system stop").changed, json("system stop").changed]).toEqual([true, false])
    expect(json("system uninstall")).toEqual({ uninstalled: true, store })
    expect([fs.existsSync(join(home, definition)), fs.existsSync(store)]).toEqual([false, true])
  })

  test("a refused or failed install leaves nothing behind", async () => {
    const { home, json, tool } = machine()
    const taken = createServer().listen(0, "127.0.0.1").unref()
    await once(taken, "listening")
    expect(json(`system install --port ${taken.address().port}`).code).toBe("cannot_listen")
    for (const flag of ["install --repo https://example.com/r.git", "install --version v1", "upgrade --fake-initial"]) {
      expect(json(`system ${flag}`)).toMatchObject({ code: "unsupported", error: expect.stringContaining("Python") })
    }
    tool("systemctl", "echo Failed to connect to bus >&2; exit 1")
    expect(json("system install --no-start").error).toContain("Failed to connect to bus")
    expect(json("system status")).toEqual({ installed: false })
    expect(fs.readdirSync(join(home, ".config/systemd/user"))).toEqual([])
  })

  test("an upgrade that does not come up is undone, code and data, and a good one is remembered", async () => {
    const { home, prefix, installed, json, tool, read } = machine()
    json("init --key APP")
    json("issue create Kept")
    const { url, store, selected } = json(`system install --port ${await freePort()}`)
    expect(selected).toBe(false)
    fs.writeFileSync(join(home, "next.tgz"), "")
    const spoil = `const db = require("better-sqlite3")(${JSON.stringify(store)}); db.exec("delete from issues"); process.exit(1)`
    fs.writeFileSync(join(home, "broken.cjs"), spoil)

    tool("npm", `/bin/cp "$HOME/broken.cjs" ${installed}/dist/chaotic.cjs`)
    expect(json("system upgrade --from next.tgz").code).toBe("start_failed")
    expect((await request(url, "GET /health")).status).toBe(200)
    expect(json("issue show APP-1").title).toBe("Kept")
    expect(fs.readdirSync(dirname(installed))).toEqual(["workgate"])
    expect(json("system upgrade").code).toBe("no_source")

    tool("npm", 'echo "npm $* key=$CHAOTIC_API_KEY" >> "$HOME/calls"')
    const upgraded = json("system upgrade --from next.tgz", { CHAOTIC_API_KEY: "ck_secret" })
    expect(upgraded).toMatchObject({ running: true, backup: expect.stringContaining(".backup-") })
    expect(read("calls")).toContain(`npm install --global --prefix ${prefix} --install-links ${home}/next.tgz key=\n`)
    expect(json("upgrade")).toMatchObject({ upgraded: true, source: join(home, "next.tgz") })
  })

  test("a git source is packed first, since a global install cannot build it", () => {
    const { prefix, json, tool, read } = machine()
    const TMPDIR = temporaryFolder()
    tool("npm", 'echo "$*" >> "$HOME/calls"; if [ "$1" = pack ]; then : > "$4/workgate-2.tgz"; fi')
    expect(json("upgrade --from github:a/b --version v2", { TMPDIR }).upgraded).toBe(true)
    const folder = read("calls").split(" ")[3]
    expect(read("calls").trim().split("\n")).toEqual([
      `pack --allow-git=all --pack-destination ${folder} github:a/b#v2`,
      `install --global --prefix ${prefix} --install-links ${folder}/workgate-2.tgz`
    ])
    expect([dirname(folder), fs.existsSync(folder)]).toEqual([TMPDIR, false])
  })
})

test.each([
  ["", "no_source"],
  ["--from workgate", "bad_source"],
  ["--from workgate@latest", "bad_source"],
  ["--from someone/workgate", "bad_source"],
  ["--from http://example.com/w.tgz", "bad_source"],
  ["--from https://example.com/w.tgz --version 2", "unsupported"],
  ["--from github:a/b --git --version 2", "conflicting_options"],
  ["--from github:a/b#old --git", "github:a/b"],
  ["--from https://me:secret@example.com/w.git --version v2", "git+https://example.com/w.git#v2"]
])("upgrade --dry-run %s gives %s", async (flags, outcome) => {
  const { json } = await makeWorkspace({ PATH: "" }).run(`upgrade --dry-run --json ${flags}`)
  expect(json.code ?? json.commands[0].at(-1)).toBe(outcome)
})

test("upgrade lets npm 12 fetch the one URL that was named", async () => {
  const { json } = await makeWorkspace({ PATH: "" }).run("upgrade --dry-run --json --from https://example.com/w.tgz")
  expect(json.commands[0]).toContain("--allow-remote=root")
})
