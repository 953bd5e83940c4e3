import { execFile } from "node:child_process"
import { mkdirSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, test } from "vitest"
import { makeWorkspace } from "../support/chaotic.js"
import { temporaryFolder } from "../support/folders.js"
import { request } from "../support/http.js"

const original = process.env.WORKGATE_TEST_ORIGINAL_CLI

/** The original's command, with a home and a working folder of its own. A `~` in a word is a space. */
const user = (origin: string, env = {}) => {
  const home = temporaryFolder()
  const cwd = join(home, "app")
  mkdirSync(cwd)
  const base = {
    PATH: process.env.PATH,
    HOME: home,
    CHAOTIC_HOME: join(home, "chaotic"),
    CHAOTIC_API_URL: `${origin}/api`
  }
  const run = (words: string) =>
    new Promise((settle) => {
      const argv = words.split(" ").map((word) => word.replaceAll("~", " "))
      execFile(original, argv, { cwd, env: { ...base, COLUMNS: "250", ...env } }, (error, stdout, stderr) =>
        settle({ code: error?.code ?? 0, stdout, output: stdout + stderr })
      ).stdin.end()
    })
  const expecting = (code: number) => async (words: string) => {
    const result = await run(words)
    expect(result.code, `${words}\n${result.output}`).toBe(code)
    expect(result.output).not.toContain("Traceback")
    return result.stdout || result.output
  }
  const ok = expecting(0)
  return { run, ok, fails: expecting(1), json: async (words: string) => JSON.parse(await ok(`--json ${words}`)) }
}

/** A new server, on which Ada has signed up and made a team, a project and an agent. */
const newTeam = async () => {
  const server = await makeWorkspace().serve()
  const ada = user(server.url)
  await ada.ok("auth signup --name Ada --email ada@example.com --password long-enough")
  await ada.json("team create Platform PLAT")
  await ada.json("project create App APP")
  const bot = user(server.url, { CHAOTIC_API_KEY: (await ada.ok("agent create bot")).match(/ck_[0-9a-f]{64}/)[0] })
  await bot.ok("team use PLAT")
  await bot.ok("project use APP")
  return { server, ada, bot }
}

const identifiers = (issues) => issues.map(({ identifier }) => identifier)

describe.skipIf(!original)(
  "the original CLI against our server (WORKGATE_TEST_ORIGINAL_CLI)",
  { timeout: 400_000 },
  () => {
    test("teams, issues, leases and the inbox", async () => {
      const { server, ada, bot } = await newTeam()
      await ada.ok("team invite bo@example.com")
      expect(await ada.json("team invitations")).toMatchObject([{ email: "bo@example.com" }])
      const bo = user(server.url)
      const login = "--email bo@example.com --password long-enough"
      expect(await bo.fails(`auth signup --name Bo ${login}`)).toContain("by invitation")
      // The original's command does not show the token, so ours makes the invitation again.
      const key = (await ada.ok("auth keys create ours")).match(/ck_[0-9a-f]{64}/)[0]
      const ours = makeWorkspace({ CHAOTIC_API_URL: `${server.url}/api`, CHAOTIC_API_KEY: key })
      const { token } = await ours.json("team invite bo@example.com")
      const body = { name: "Bo", email: "bo@example.com", password: "long-enough", invitation: token }
      await request(server.url, "POST /api/auth/signup", { body })
      await bo.ok(`auth login ${login}`)
      await bo.ok(`team accept-invite ${token}`)
      await bo.ok("team use PLAT")
      await ada.ok("team role Bo admin")
      expect(await bo.json("team members")).toMatchObject([{ role: "owner" }, { user_name: "Bo", role: "admin" }])

      await ada.ok("label create bug")
      expect(await ada.json("issue create Fix~login --priority high --label bug")).toMatchObject({
        identifier: "APP-1",
        labels: [{ name: "bug" }]
      })
      await ada.json("issue create Ship --blocked-by APP-1")
      await ada.ok("epic create Launch")
      await ada.json("issue update APP-2 --parent APP-3 --description Second~draft")
      expect(identifiers(await bot.json("issue ready"))).toEqual(["APP-1"])
      expect(identifiers(await bot.json("issue search login"))).toEqual(["APP-1"])
      expect(identifiers((await bot.json("epic show APP-3")).sub_issues)).toEqual(["APP-2"])
      expect(await bot.json("issue history APP-2")).toHaveLength(2)

      expect((await bot.json("issue start APP-1 --lease 1h")).lease_expires_at).not.toBeNull()
      expect(await ada.fails("--json issue start APP-1")).toContain("already claimed")
      await bot.json("issue comment APP-1 Over~to~@bo")
      expect(await bo.json("inbox list")).toMatchObject([{ kind: "mention", issue_identifier: "APP-1" }])
      expect(await bo.json("inbox mark-all-read")).toEqual({ marked_count: 1 })
      expect((await bot.json("issue close APP-1")).status).toBe("done")
      expect(identifiers(await bot.json("issue ready"))).toEqual(["APP-2"])

      // The views for people read keys that --json only passes on.
      expect(await ada.ok("issue show APP-1")).toContain("Over to @bo")
      expect(await ada.ok("issue list")).toContain("Fix login")
      await ada.ok("--yes issue delete APP-3")
      for (const words of ["activity", "comments", "status", "agent list", "project show"]) await ada.ok(words)
      await ada.ok("--yes team remove-member Bo")
      await bo.fails("--json team members")
    })

    test("sprints, budgets, rituals and await", async () => {
      const { ada, bot } = await newTeam()
      await ada.ok("sprint update current --budget 3")
      await ada.ok("ritual create tests Run~them --trigger ticket_close")
      await ada.ok("ritual create sign-off Look~at~it --trigger ticket_close --mode gate")
      await ada.ok("ritual create retro Look~back --mode review")
      await ada.json("issue create Big --estimate 5")
      await ada.json("issue create Next")
      await ada.json("sprint add APP-1 APP-2")

      expect(await bot.fails("--json issue close APP-1")).toContain("tests")
      await bot.ok("ritual attest tests --ticket APP-1 --note Green")
      await bot.fails("ritual complete sign-off --ticket APP-1 --note Mine")
      await ada.ok("ritual complete sign-off --ticket APP-1 --note Fine")
      expect((await bot.json("issue show APP-1")).status).toBe("done")
      expect(await ada.json("sprint transactions")).toMatchObject([{ points: 5 }])
      expect(await bot.fails("--json issue start APP-2")).toMatch(/arrears/i)

      await bot.ok("sprint close")
      expect(await bot.fails("--json issue start APP-2")).toMatch(/limbo/i)
      await bot.ok("ritual attest retro --note Went~well")
      await ada.ok("ritual approve retro")
      expect(await ada.json("sprint show")).toMatchObject({ name: "Sprint 2", issues: [{ identifier: "APP-2" }] })
      expect(await ada.ok("ritual history")).toContain("sign-off")

      // It does not say when it has begun to wait, so the comment is repeated until it wakes.
      let woken = null
      const waiting = bot.run("await issue APP-2 --type commented --timeout 2m --json").then((result) => {
        woken = result
      })
      while (!woken) await ada.json("issue comment APP-2 Go~ahead")
      await waiting
      expect(JSON.parse(woken.stdout)).toMatchObject({
        activity_type: "commented",
        user_name: "Ada",
        new_value: "Go ahead"
      })

      await bot.json("issue start APP-2 --lease 5s")
      expect((await bot.run("await issue APP-2 --type deleted --timeout 5s")).code).toBe(124)
      expect(await ada.json("issue show APP-2")).toMatchObject({ status: "todo", assignee_id: null })
    })

    test("documents and templates", async () => {
      const { ada, bot } = await newTeam()
      await ada.json("issue create Write~it")
      const { id } = await ada.json("doc create Spec --content First")
      await bot.json("doc update Spec --content Second")
      await bot.json("doc comment Spec Looks~right")
      await bot.json("doc link Spec APP-1")
      expect(await ada.json("doc show Spec")).toMatchObject({
        id,
        content: "Second",
        comments: [{ author_name: "bot" }],
        linked_issues: [{ identifier: "APP-1" }]
      })
      expect(await ada.json("doc history Spec")).toHaveLength(2)
      expect(await ada.ok("doc list")).toContain("Spec")
      await ada.json("--yes doc delete Spec")

      await ada.json("template install rigor")
      expect((await ada.json("template apply rigor")).rituals.map(({ action }) => action)).toEqual(
        Array(4).fill("create")
      )
      await ada.json("template create ours --from-project APP")
      expect(await ada.ok("template export ours")).toContain("design-review")
      expect((await ada.json("project create Web WEB --template ours")).template_applied.rituals).toHaveLength(4)
      expect((await ada.json("ritual list")).rituals).toHaveLength(4)
    })
  }
)
