import * as fs from "node:fs"
import { dirname, join } from "node:path"
import * as Toml from "smol-toml"
import { describe, expect, it } from "vitest"
import { initialised, makeWorkspace } from "../../support/chaotic.js"

/** The working folder stands for the home too, in process, so Codex's own settings are kept apart from it. */
const project = async (files: Record<string, string | Buffer> = {}) => {
  const workspace = await initialised()
  const at = (file) => join(workspace.cwd, file)
  for (const [file, text] of Object.entries(files)) {
    fs.mkdirSync(dirname(at(file)), { recursive: true })
    fs.writeFileSync(at(file), text)
  }
  const options = { env: { CODEX_HOME: workspace.root } }
  return {
    ...workspace,
    at,
    read: (file) => fs.readFileSync(at(file), "utf8"),
    setup: (words) => workspace.run(`setup ${words} --json`, options)
  }
}

const actions = ({ json }) => json.files.map(({ action }) => action)

describe("chaotic setup", () => {
  it("connects Claude Code, changes nothing the second time, and leaves the user's files as they were", async () => {
    const own = {
      "CLAUDE.md": "# Ours\r\n\r\nBe kind.\r\n",
      ".mcp.json": '{\n\t"mcpServers": {\n\t\t"other": {\n\t\t\t"command": "x"\n\t\t}\n\t}\n}\n'
    }
    const { setup, read, at, store } = await project(own)
    expect(actions(await setup("claude --dry-run"))).toEqual(["changed", "created", "changed"])
    expect(read("CLAUDE.md")).toBe(own["CLAUDE.md"])

    await setup("claude")
    expect(JSON.parse(read(".mcp.json")).mcpServers).toEqual({
      other: { command: "x" },
      chaotic: { command: "chaotic", args: ["mcp"], env: { CHAOTIC_AGENT: "auto" } }
    })
    expect(JSON.parse(read(".claude/settings.local.json"))).toEqual({
      env: { CHAOTIC_AGENT: "auto" },
      sandbox: { filesystem: { allowWrite: [dirname(store)] } }
    })
    expect(read("CLAUDE.md")).toMatch(/^# Ours\r\n\r\nBe kind\.\r\n\r\n<!-- chaotic:start -->\r\n.*chaotic prime/s)
    expect(actions(await setup("claude"))).toEqual(["unchanged", "unchanged", "unchanged"])

    expect(actions(await setup("claude --remove"))).toEqual(["changed", "deleted", "changed"])
    for (const [file, text] of Object.entries(own)) expect(read(file)).toBe(text)
    expect(fs.existsSync(at(".claude"))).toBe(false)
  })

  it("leaves a harness's folder that holds anything else", async () => {
    const { setup, at } = await project({ ".claude/settings.json": "{}" })
    await setup("claude")
    await setup("claude --remove")
    expect(fs.readdirSync(at(".claude"))).toEqual(["settings.json"])
  })

  it("connects Codex, keeping the user's comments and their own writable folders", async () => {
    const own = '# mine\nmodel = "m"\n\n[shell_environment_policy]\ninherit = "core"\n'
    const { setup, read, root, store } = await project({ ".codex/config.toml": own })
    fs.writeFileSync(join(root, "config.toml"), '[sandbox_workspace_write]\nwritable_roots = ["/cache"]')
    await setup("codex")
    expect(Toml.parse(read(".codex/config.toml"))).toMatchObject({
      model: "m",
      mcp_servers: { chaotic: { command: "chaotic", args: ["mcp"], env: { CHAOTIC_AGENT: "auto" } } },
      shell_environment_policy: { inherit: "core", set: { CHAOTIC_AGENT: "auto" } },
      sandbox_workspace_write: { writable_roots: ["/cache", dirname(store)] }
    })
    expect(actions(await setup("codex"))).toEqual(["unchanged", "unchanged"])
    await setup("codex --remove")
    expect(read(".codex/config.toml")).toBe(own)
  })

  it("never overwrites a setting of the user's, and says what is left to merge", async () => {
    const own = '{"mcpServers": {"chaotic": {"command": "mine"}}}'
    const { setup, read } = await project({
      ".mcp.json": own,
      ".codex/config.toml": "[sandbox_workspace_write]\nnetwork_access = true\n"
    })
    expect((await setup("claude")).json.warnings).toEqual([expect.stringContaining("mcpServers.chaotic")])
    await setup("claude --remove")
    expect(read(".mcp.json")).toBe(own)
    expect((await setup("codex")).json.warnings).toEqual([expect.stringContaining("writable_roots")])
    expect(Toml.parse(read(".codex/config.toml")).sandbox_workspace_write).toEqual({ network_access: true })
  })

  it.each([
    ["broken JSON", { ".claude/settings.local.json": "{oops" }],
    ["half a block", { "CLAUDE.md": "<!-- chaotic:start -->\nMy notes\n" }],
    ["another encoding", { "CLAUDE.md": Buffer.from("café", "latin1") }]
  ])("changes no file when one has %s", async (_, files) => {
    const { setup, at } = await project(files)
    const { code, json } = await setup("claude")
    expect([code, json.error]).toEqual([1, expect.stringContaining(Object.keys(files)[0])])
    expect(fs.existsSync(at(".mcp.json"))).toBe(false)
  })

  it("follows a link within the folder, and none that leaves it", async () => {
    const { setup, at, read, root } = await project({ "AGENTS.md": "Ours\n" })
    fs.symlinkSync("AGENTS.md", at("CLAUDE.md"))
    await setup("claude")
    expect(actions(await setup("agents-md"))).toEqual(["unchanged"])
    expect(read("AGENTS.md")).toContain("chaotic prime")
    fs.symlinkSync(root, at(".codex"))
    expect((await setup("codex")).json.code).toBe("cannot_edit")
  })

  it("asks for init first", async () => {
    expect((await makeWorkspace().run("setup claude --json")).json.code).toBe("no_tracker")
  })
})
