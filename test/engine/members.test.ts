import { expect } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as TestClock from "effect/TestClock"
import { codeOf, identifiers, overEveryBacking } from "../support/backings.js"

overEveryBacking("members", (test) => {
  test("an invitation admits its addressee once, even after their removal", function* ({ owner, person, team }) {
    const [bo, cy] = [yield* person("Bo", null), yield* person("Cy", null)]
    const { token } = yield* owner.call("invitations.create", { email: "Bo@Example.com", role: "admin" })
    expect(JSON.stringify(yield* owner.call("invitations.list", {}))).not.toContain(token)
    expect(yield* codeOf(cy.call("invitations.accept", { token }))).toBe("forbidden")
    expect(yield* bo.call("invitations.accept", { token })).toMatchObject({ team_id: team.id, role: "admin" })
    expect((yield* owner.call("invitations.list", {})).items).toEqual([])
    expect(yield* codeOf(owner.call("invitations.create", { email: "bo@example.com" }))).toBe("already_exists")
    yield* owner.call("members.remove", { user: "bo" })
    expect(yield* codeOf(bo.call("invitations.accept", { token }))).toBe("not_found")
  })

  test("an invitation ends when it expires, is replaced or is withdrawn", function* ({ owner, person }) {
    const [bo, admin] = [yield* person("Bo", null), yield* person("Di", "admin")]
    const invite = (by) => by.call("invitations.create", { email: "bo@example.com" })
    const refusal = ({ token }) => codeOf(bo.call("invitations.accept", { token }))
    const [replaced, expired] = [yield* invite(owner), yield* invite(owner)]
    expect(yield* refusal(replaced)).toBe("not_found")
    yield* TestClock.adjust("7 days")
    expect(yield* refusal(expired)).toBe("invitation_expired")
    const canceled = yield* invite(owner)
    yield* owner.call("invitations.cancel", { invitation: canceled.id })
    expect(yield* refusal(canceled)).toBe("not_found")
    const orphaned = yield* invite(admin)
    yield* owner.call("members.remove", { user: "Di" })
    expect(yield* refusal(orphaned)).toBe("not_found")
  })

  test("only admins manage people, and nobody becomes or unseats the owner", function* ({ owner, person, agent }) {
    const bo = yield* person("Bo")
    for (const caller of [bo, yield* agent("bot")]) {
      expect(yield* codeOf(caller.call("members.setRole", { user: "Bo", role: "admin" }))).toBe("forbidden")
      expect(yield* codeOf(caller.call("invitations.create", { email: "x@example.com" }))).toBe("forbidden")
      expect(yield* codeOf(caller.call("members.remove", { user: "Ada" }))).toBe("forbidden")
    }
    yield* owner.call("members.setRole", { user: "bo@example.com", role: "admin" })
    expect(yield* codeOf(bo.call("members.setRole", { user: "me", role: "owner" }))).toBe("invalid")
    expect(yield* codeOf(bo.call("invitations.create", { email: "x@example.com", role: "owner" }))).toBe("invalid")
    expect(yield* codeOf(bo.call("members.setRole", { user: "Ada", role: "member" }))).toBe("is_owner")
    expect(yield* codeOf(bo.call("members.remove", { user: "Ada" }))).toBe("is_owner")
  })

  test("leaving frees the open work of a member and their agents, and ends their access", function* (world) {
    const { owner, issue } = world
    const bo = yield* world.person("Bo")
    const bot = yield* world.as((yield* bo.call("agents.create", { name: "bot" })).api_key)
    yield* issue("held")
    yield* issue("assigned", { assignee: "Bo" })
    yield* issue("finished", { assignee: "Bo", status: "done" })
    yield* bot.call("issues.claim", { issue: "APP-1" })
    yield* bo.call("members.remove", { user: "me" })
    expect(identifiers(yield* owner.call("issues.list", { assignee: "bo" }))).toEqual(["APP-3"])
    expect(yield* codeOf(owner.call("issues.list", { assignee: "bot" }))).toBe("not_found")
    const { items } = yield* owner.call("issues.list", { order: "asc" })
    expect(items.map(({ status, assignee_name }) => `${status} ${assignee_name}`)).toEqual([
      "todo null",
      "backlog null",
      "done Bo"
    ])
    expect(yield* Effect.forEach([bo, bot], ({ call }) => codeOf(call("issues.list", {})))).toEqual([
      "forbidden",
      "forbidden"
    ])
  })

  test("a list knows someone who has left by the names that it knew them by", function* ({ owner, person, issue }) {
    const { email } = yield* (yield* person("Émile")).call("accounts.me", {})
    yield* issue("finished", { assignee: "Émile", status: "done" })
    yield* issue("another's")
    yield* owner.call("members.remove", { user: email })
    for (const name of ["éMILE", "E\u0301mile", email]) {
      expect(identifiers(yield* owner.call("issues.list", { assignee: name }))).toEqual(["APP-1"])
      expect(identifiers(yield* owner.call("issues.list", { exclude_assignee: [name] }))).toEqual(["APP-2"])
    }
  })
})
