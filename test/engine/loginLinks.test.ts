import { expect } from "@effect/vitest"
import * as TestClock from "effect/TestClock"
import { codeOf, overEveryBacking } from "../support/backings.js"

overEveryBacking("login links", (test) => {
  test("log their maker in, once", function* ({ person, as }) {
    const { code } = yield* (yield* person("Bo")).call("loginLinks.create", {})
    const stranger = yield* as(undefined)
    const { access_token } = yield* stranger.call("loginLinks.redeem", { code })
    expect((yield* (yield* as(access_token)).call("accounts.me", {})).name).toBe("Bo")
    expect(yield* codeOf(stranger.call("loginLinks.redeem", { code }))).toBe("link_spent")
  })

  test("last ten minutes", function* ({ owner, as }) {
    const [early, late] = [yield* owner.call("loginLinks.create", {}), yield* owner.call("loginLinks.create", {})]
    const stranger = yield* as(undefined)
    yield* TestClock.adjust("599 seconds")
    yield* stranger.call("loginLinks.redeem", early)
    yield* TestClock.adjust("1 second")
    expect(yield* codeOf(stranger.call("loginLinks.redeem", late))).toBe("link_spent")
  })

  test("are not for agents or strangers", function* ({ agent, as }) {
    expect(yield* codeOf((yield* agent("bot")).call("loginLinks.create", {}))).toBe("forbidden")
    expect(yield* codeOf((yield* as(undefined)).call("loginLinks.create", {}))).toBe("unauthenticated")
  })
})
