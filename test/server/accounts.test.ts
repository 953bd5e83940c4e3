import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/TestClock"
import { trackerOver } from "../../src/services/chaotic/embedded.js"
import { codeOf, makeWorld, overEveryBacking, serveEngine } from "../support/backings.js"
import { ask } from "../support/http.js"

const ada = { email: "ada@example.com", password: "correct horse" }

overEveryBacking("accounts", (test) => {
  test("a new password takes the old one, and ends logins but not keys", function* ({ owner, as }) {
    expect(yield* codeOf(owner.call("accounts.setPassword", { password: ada.password }))).toBe("email_required")
    yield* owner.call("accounts.setPassword", ada)
    const { access_token } = yield* (yield* as(undefined)).call("accounts.logIn", ada)
    const loggedIn = yield* as(access_token)
    expect((yield* loggedIn.call("accounts.me", {})).email).toBe(ada.email)

    const change = (fields) => loggedIn.call("accounts.setPassword", { password: "another one", ...fields })
    expect(yield* codeOf(change({}))).toBe("wrong_password")
    expect(yield* codeOf(change({ current_password: "a guess" }))).toBe("wrong_password")
    expect(yield* codeOf(change({ user: ada.email }))).toBe("forbidden")
    expect(yield* codeOf(change({ current_password: ada.password, email: "invited@example.com" }))).toBe("forbidden")
    yield* change({ current_password: ada.password })
    expect(yield* codeOf(loggedIn.call("accounts.me", {}))).toBe("unauthenticated")
    expect((yield* owner.call("accounts.me", {})).name).toBe("Ada")
  })

  /** Eve holds an account with Bo's address, by an invitation to a team of her own. */
  const squatted = Effect.fnUntraced(function* ({ owner, person, as, engine }) {
    const nowhere = { team: undefined, project: undefined }
    const [eve, stranger] = [yield* person("Eve", null), yield* as(undefined, nowhere)]
    const team = (yield* eve.call("teams.create", { name: "Eve's", key: "EVE" })).id
    const email = "bo@example.com"
    const signUp = (password, invitation) =>
      stranger.call("accounts.signUp", { name: "Bo", email, password, invitation })
    const logIn = (password) =>
      Effect.flatMap(stranger.call("accounts.logIn", { email, password }), (login) => as(login.access_token, nowhere))
    const { token } = yield* eve.call("invitations.create", { team, email })
    yield* signUp("eve's password", token)
    const squatter = yield* logIn("eve's password")
    yield* squatter.call("invitations.accept", { token })
    const real = (yield* owner.call("invitations.create", { email })).token
    const reset = (more = {}) =>
      trackerOver(engine, { asOwner: true }).call("accounts.setPassword", {
        user: email,
        password: "a new one",
        ...more
      })
    return { squatter, stranger, team, real, signUp, logIn, reset }
  })

  test("whoever made an account does not follow it into a team after a reset hands it on", function* (world) {
    const { as } = world
    const { squatter, stranger, team, real, logIn, reset } = yield* squatted(world)
    yield* world.issue("Private")
    const { key } = yield* squatter.call("accounts.createKey", { name: "kept" })
    const roaming = yield* (yield* as(key, { team, agent: { name: "roaming" } })).call("accounts.me", {})
    const roamingKey = (yield* squatter.call("agents.createKey", { agent: roaming.id })).key
    const bound = yield* as((yield* squatter.call("agents.create", { name: "bound", team })).api_key)
    const { code } = yield* squatter.call("loginLinks.create", {})

    yield* reset()
    yield* (yield* logIn("a new one")).call("invitations.accept", { token: real })
    for (const who of [squatter, yield* as(key), yield* as(roamingKey)]) {
      expect(yield* codeOf(who.call("issues.list", {}))).toBe("unauthenticated")
    }
    expect(yield* codeOf(stranger.call("loginLinks.redeem", { code }))).toBe("link_spent")
    expect((yield* bound.call("teams.list", {})).items).toMatchObject([{ key: "EVE" }])
  })

  test("an admin gets no key that would follow a member into their other teams", function* ({ owner, person, as }) {
    const bo = yield* person("Bo")
    const { key } = yield* bo.call("accounts.createKey", { name: "mine" })
    const roaming = yield* (yield* as(key, { agent: { name: "roaming" } })).call("accounts.me", {})
    const bound = yield* bo.call("agents.create", { name: "bound" })
    expect(yield* codeOf(owner.call("agents.createKey", { agent: roaming.id }))).toBe("forbidden")
    expect(yield* owner.call("agents.createKey", { agent: bound.id })).toHaveProperty("key")
    expect(yield* bo.call("agents.createKey", { agent: roaming.id })).toHaveProperty("key")
  })

  test("the store's holder can free an address that someone else took", function* (world) {
    const { real, signUp, reset } = yield* squatted(world)
    expect(yield* codeOf(signUp("bo's password", real))).toBe("already_exists")
    yield* reset({ email: "not-bo@example.com" })
    expect((yield* signUp("bo's password", real)).email).toBe("bo@example.com")
  })

  test("deleting an account ends it and its agents, frees its work and keeps its words", function* (world) {
    const { owner, person, as, issue } = world
    const bo = yield* person("Bo")
    const bot = yield* as((yield* bo.call("agents.create", { name: "bot" })).api_key)
    yield* issue("one")
    yield* bot.call("issues.claim", { issue: "APP-1" })
    yield* bo.call("comments.create", { issue: "APP-1", content: "Mine" })

    expect(yield* codeOf(owner.call("accounts.delete", {}))).toBe("owns_team")
    expect(yield* codeOf(bot.call("accounts.delete", {}))).toBe("person_required")
    yield* bo.call("accounts.delete", {})
    for (const gone of [bo, bot]) expect(yield* codeOf(gone.call("accounts.me", {}))).toBe("unauthenticated")
    expect(yield* owner.call("issues.show", { issue: "APP-1" })).toMatchObject({
      status: "todo",
      assignee_id: null,
      comments: [{ author_name: "Bo" }]
    })
    expect((yield* (yield* person("Bo")).call("accounts.me", {})).email).toBe("bo@example.com")
  })

  test("removing a member ends their agent's open wait at once", function* ({ owner, person, as, issue }) {
    const bo = yield* person("Bo")
    const bot = yield* as((yield* bo.call("agents.create", { name: "bot" })).api_key)
    yield* issue("quiet")
    const { scope, cursor } = yield* bot.call("events.open", { kind: "issue", name: "APP-1" })
    const waiting = yield* Effect.fork(codeOf(bot.call("events.next", { scope, cursor, wait_ms: 25_000 })))
    for (let turn = 0; turn < 5; turn++) yield* bot.call("accounts.me", {})
    yield* owner.call("members.remove", { user: "Bo" })
    expect(["forbidden", "unauthenticated"]).toContain(yield* Fiber.join(waiting))
  })

  test("a batch edit is all or nothing", function* ({ owner, issue }) {
    yield* issue("one", { estimate: 3 })
    yield* issue("two")
    const batch = (issues) => owner.call("issues.updateSeveral", { issues, priority: "high", estimate: null })
    expect(yield* codeOf(batch(["APP-1", "APP-9"]))).toBe("not_found")
    expect((yield* owner.call("issues.get", { issue: "APP-1" })).priority).toBe("no_priority")
    expect((yield* batch(["APP-1", "app-1", "APP-2"])).items).toMatchObject([
      { priority: "high", estimate: 3 },
      { priority: "high", estimate: null }
    ])
  })
})

describe("logins", () => {
  it.scoped("five wrong passwords, even at once and at two servers, stop that client for 15 minutes", () =>
    Effect.gen(function* () {
      const { engine, owner } = yield* makeWorld("embedded")
      yield* owner.call("accounts.setPassword", ada)
      const servers = [yield* serveEngine(engine, { trustProxy: true }), yield* serveEngine(engine)]
      const logIn = (password: string, server = 0, headers = {}) =>
        ask(servers[server], "POST /api/auth/login", { body: { ...ada, password }, headers })

      const guesses = yield* Effect.forEach([0, 1, 0, 1, 0, 1, 0], (n) => logIn("wrong", n), { concurrency: 7 })
      expect(guesses.map(({ status }) => status).sort()).toEqual([401, 401, 401, 401, 401, 429, 429])
      const refused = yield* logIn(ada.password)
      expect([refused.status, refused.headers.get("retry-after")]).toEqual([429, "900"])

      const elsewhere = { "x-forwarded-for": "127.0.0.1, 192.0.2.7" }
      expect((yield* logIn(ada.password, 1, elsewhere)).status).toBe(429)
      expect((yield* logIn(ada.password, 0, elsewhere)).status).toBe(200)
      yield* TestClock.adjust("15 minutes")
      expect((yield* logIn(ada.password)).status).toBe(200)
    })
  )

  it.scoped("a token lasts as long as it is set to, and only on its own store", () =>
    Effect.gen(function* () {
      const { owner, as } = yield* makeWorld("embedded", { tokenSeconds: 60 })
      yield* owner.call("accounts.setPassword", ada)
      const { access_token } = yield* owner.call("accounts.logIn", ada)
      const me = (yield* as(access_token)).call("accounts.me", {})
      yield* me
      const other = yield* (yield* makeWorld("embedded")).as(access_token)
      expect(yield* codeOf(other.call("accounts.me", {}))).toBe("unauthenticated")
      yield* TestClock.adjust("60 seconds")
      expect(yield* codeOf(me)).toBe("unauthenticated")
    })
  )

  it.scoped("signup stays closed when the store's first person leaves", () =>
    Effect.gen(function* () {
      const { owner, person, as, team } = yield* makeWorld("embedded")
      yield* person("Bo", null)
      yield* owner.call("teams.delete", { team: team.id })
      yield* owner.call("accounts.delete", {})
      const stranger = yield* as(undefined)
      expect(yield* codeOf(stranger.call("accounts.signUp", { ...ada, name: "Eve" }))).toBe("signup_closed")
    })
  )
})
