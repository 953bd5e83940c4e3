import { expect } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as TestClock from "effect/TestClock"
import { codeOf, identifiers, overEveryBacking } from "../support/backings.js"

overEveryBacking("accounts and access", (test) => {
  test("a key works until it expires or is revoked", function* ({ owner, as }) {
    const brief = yield* owner.call("accounts.createKey", { name: "brief", expires_at: "1970-01-01T02:00:00+01:00" })
    const lasting = yield* owner.call("accounts.createKey", { name: "lasting" })
    const me = (key) => Effect.flatMap(as(key), (tracker) => tracker.call("accounts.me", {}))
    expect((yield* me(brief.key)).name).toBe("Ada")
    yield* TestClock.adjust("1 hour")
    yield* me(lasting.key)
    const revoked = yield* owner.call("accounts.revokeKey", { key: lasting.id.slice(0, 8) })
    expect(revoked).toMatchObject({ is_active: false, last_used_at: "1970-01-01T01:00:00.000000Z" })
    const refused = [brief.key, lasting.key, `${lasting.key_prefix}${"0".repeat(56)}`, "not.a.token", undefined]
    expect(yield* Effect.forEach(refused, (key) => codeOf(me(key)))).toEqual(refused.map(() => "unauthenticated"))
    expect(JSON.stringify(yield* owner.call("accounts.keys", {}))).not.toContain(lasting.key)
  })

  test("signup is closed once the store has an owner", function* ({ as }) {
    const account = { name: "Bo", email: "bo@example.com", password: "long enough" }
    expect(yield* codeOf((yield* as(undefined)).call("accounts.signUp", account))).toBe("signup_closed")
  })

  test("a closed signup takes the token of a live invitation to that address", function* ({ as, owner }) {
    const stranger = yield* as(undefined)
    const invite = (name) => owner.call("invitations.create", { email: `${name}@example.com` })
    const signUp = (name, invitation?) =>
      stranger.call("accounts.signUp", { name, email: `${name}@example.com`, password: "long enough", invitation })
    const expired = yield* invite("di")
    yield* TestClock.adjust("7 days")
    const [replaced, bo, cy] = [yield* invite("bo"), yield* invite("bo"), yield* invite("cy")]

    const refused = [signUp("bo"), signUp("bo", replaced.token), signUp("bo", cy.token), signUp("di", expired.token)]
    expect(yield* Effect.forEach(refused, codeOf)).toEqual(refused.map(() => "signup_closed"))
    // Nor does a refusal tell which addresses are invited.
    expect((yield* Effect.flip(signUp("bo"))).message).toBe((yield* Effect.flip(signUp("eve"))).message)
    expect((yield* signUp("bo", bo.token)).email).toBe("bo@example.com")
  })

  test("a stranger sees nothing of another team", function* ({ issue, person, team, project }) {
    const { id } = yield* issue("private")
    const stranger = yield* person("Eve", null)
    expect(yield* codeOf(stranger.call("issues.get", { issue: "APP-1" }))).toBe("not_found")
    const forbidden = [
      stranger.call("issues.get", { issue: id }),
      stranger.call("issues.list", { project: project.id }),
      stranger.call("issues.list", { team: team.id }),
      stranger.call("events.next", { scope: { team_id: team.id }, cursor: "0", wait_ms: 0 }),
      stranger.call("accounts.setUp", { owner: "Eve", name: "Mine" })
    ]
    expect(yield* Effect.forEach(forbidden, codeOf)).toEqual(forbidden.map(() => "forbidden"))
    const own = yield* stranger.call("teams.create", { name: "Eve's", key: "EVE" })
    const spied = yield* stranger.call("events.next", {
      scope: { team_id: own.id, issue_id: id },
      cursor: "0",
      wait_ms: 0
    })
    expect([spied.events, (yield* stranger.call("issues.list", { all_teams: true })).items]).toEqual([[], []])
  })

  test("a project's agent reads nothing outside it", function* ({ owner, issue, as }) {
    yield* owner.call("projects.create", { name: "Web", key: "WEB" })
    yield* issue("ours needle")
    yield* issue("theirs needle", { project: "WEB", relates_to: ["APP-1"] })
    const { api_key } = yield* owner.call("agents.create", { name: "narrow", project_only: true })
    const narrow = yield* as(api_key, { team: undefined, project: undefined })
    const lists = [
      narrow.call("issues.list", {}),
      narrow.call("issues.list", { all_projects: true, search: "needle" }),
      narrow.call("issues.ready", { all_projects: true })
    ]
    for (const list of lists) expect(identifiers(yield* list)).toEqual(["APP-1"])
    const seen = [
      yield* narrow.call("events.list", {}),
      yield* narrow.call("issues.show", { issue: "APP-1" }),
      yield* narrow.call("projects.list", {})
    ]
    expect(JSON.stringify(seen)).not.toMatch(/theirs|"Web"/)
    expect(yield* codeOf(narrow.call("issues.get", { issue: "WEB-1" }))).toBe("not_found")
  })

  test("an agent has none of its person's powers", function* ({ agent, owner }) {
    yield* owner.call("labels.create", { name: "bug" })
    const bot = yield* agent("bot")
    const attempts = [
      bot.call("accounts.createKey", { name: "mine" }),
      bot.call("agents.create", { name: "child" }),
      bot.call("teams.create", { name: "T", key: "TT" }),
      bot.call("labels.delete", { label: "bug" }),
      bot.call("projects.delete", { project: "APP" })
    ]
    expect(yield* Effect.forEach(attempts, codeOf)).toEqual(attempts.map(() => "forbidden"))
  })

  test("an agent is made once, and worktrees of one name are told apart", function* ({ owner, agent, as, ownerKey }) {
    const { id } = yield* owner.call("agents.create", { name: "made" })
    expect((yield* (yield* agent("made")).call("accounts.me", {})).id).toBe(id)
    const inWorktree = (worktree) =>
      Effect.flatMap(as(ownerKey, { agent: { name: "app", worktree } }), (bot) => bot.call("accounts.me", {}))
    const names = (yield* Effect.forEach(["/a/app", "/b/app", "/a/app"], inWorktree)).map(({ name }) => name)
    expect(names).toEqual(["app", "app-2", "app"])
    expect((yield* owner.call("agents.list", {})).items).toHaveLength(3)
  })

  test("deleting an agent ends its keys and frees its work, and keeps what it wrote", function* ({ owner, as }) {
    const bot = yield* as((yield* owner.call("agents.create", { name: "bot" })).api_key)
    yield* bot.call("issues.create", { title: "by the bot" })
    yield* bot.call("issues.claim", { issue: "APP-1" })
    expect(yield* codeOf(owner.call("agents.delete", { agent: "" }))).toBe("invalid")
    yield* owner.call("agents.delete", { agent: "bot" })
    expect(yield* codeOf(bot.call("accounts.me", {}))).toBe("unauthenticated")
    expect((yield* owner.call("issues.ready", {})).items).toMatchObject([{ creator_name: "bot", status: "todo" }])
  })
})
