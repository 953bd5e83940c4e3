import { expect } from "@effect/vitest"
import * as TestClock from "effect/TestClock"
import { overEveryBacking } from "../support/backings.js"

overEveryBacking("held issues", (test) => {
  test("are dated from the claim, whatever heartbeats follow", function* ({ owner, issue, agent }) {
    yield* issue("Claimed")
    yield* issue("Waiting", { assignee: "me" })
    const bot = yield* agent("bot")
    yield* TestClock.adjust("1 hour")
    const { updated_at } = yield* bot.call("issues.claim", { issue: "APP-1" })
    yield* TestClock.adjust("1 hour")
    yield* bot.call("issues.claim", { issue: "APP-1" })
    expect((yield* owner.call("issues.held", {})).items).toMatchObject([
      { identifier: "APP-1", assignee_name: "bot", held_since: updated_at }
    ])
  })
})
