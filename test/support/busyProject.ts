import * as Effect from "effect/Effect"
import * as TestClock from "effect/TestClock"
import * as TestContext from "effect/TestContext"
import { openEngine } from "../../src/engine/Engine.js"
import { trackerOver } from "../../src/services/chaotic/embedded.js"

const description = `Customers on a slow network are **charged twice** when they press Pay again.

## Done when

- [x] The request carries an idempotency key
- [ ] A repeat returns the first charge

\`\`\`sh
curl -X POST localhost:3000/charges -H 'Idempotency-Key: 42'
\`\`\`

| Network | Repeats |
|---|---|
| 3G | 1.8% |
| Wi-Fi | 0.1% |`

const testLog = ` ✓ test/charges.test.ts (14 tests)
 ✓ test/refunds.test.ts (9 tests)
 Tests  23 passed (23)`

/** Fills a new store with a day of three agents' work, which ends now, so that every page has something to show. */
export const fillBusyProject = (path: string) =>
  Effect.gen(function* () {
    const engine = yield* openEngine({ path })
    const as = (name?: string) =>
      trackerOver(engine, { asOwner: true, soleProject: true, agent: name ? { name } : undefined }).call
    const [ada, claude, codex, gemini] = [as(), as("claude"), as("codex"), as("gemini")]
    const minutesAgo = (minutes: number) => TestClock.setTime(Date.now() - minutes * 60_000)

    yield* minutesAgo(1400)
    yield* ada("projects.update", { name: "Checkout" })
    yield* ada("sprints.update", { budget: 30 })
    yield* ada("labels.create", { name: "payments", color: "#16a34a" })
    yield* ada("labels.create", { name: "frontend", color: "#db2777" })
    for (const [title, estimate, fields] of [
      ["Store prices in minor units", 3],
      ["Add the address form", 5, { labels: ["frontend"] }],
      ["Log the gateway's request ids", 2],
      ["Validate postcodes by country", 3],
      ["Send receipts from a queue", 5],
      ["Stop double charges on retry", 5, { description, issue_type: "bug", priority: "urgent", labels: ["payments"] }],
      ["Move the orders table to the new schema", 8, { priority: "high" }],
      ["Offer saved cards at checkout", 3, { priority: "medium", issue_type: "feature", labels: ["frontend"] }],
      ["Refund part of an order", 5, { status: "todo", priority: "high", blocked_by: ["APP-6", "APP-7"] }],
      ["Show refunds on the receipt", 2, { status: "todo", blocked_by: ["APP-9", "APP-5"], labels: ["frontend"] }],
      ["Explain a declined card in plain words", 1, { priority: "low" }],
      ["Refund in the customer's currency", null, { blocked_by: ["APP-10"], labels: ["payments"] }]
    ] as const) {
      yield* ada("issues.create", { title, estimate, ...fields })
    }
    for (const [index, minutes] of [1300, 1010, 880, 520, 260].entries()) {
      yield* minutesAgo(minutes)
      yield* [claude, codex, gemini][index % 3]("issues.move", { issue: `APP-${index + 1}`, status: "done" })
    }

    yield* minutesAgo(200)
    const run = "npm test"
    yield* ada("rituals.create", {
      name: "code-review",
      prompt: "The tests pass and a person has read the change.",
      trigger: "ticket_close",
      approval_mode: "review",
      run,
      conditions: { issue_type__eq: "bug" }
    })
    yield* ada("rituals.create", {
      name: "migration",
      prompt: "A person runs schema changes in production.",
      trigger: "ticket_close",
      approval_mode: "gate",
      note_required: false,
      conditions: { estimate__gte: 8 }
    })
    yield* claude("documents.create", { title: "How charges are retried", content: "A first draft.", icon: "📄" })
    yield* ada("documents.update", { document: "D-1", content: description })
    yield* ada("documents.link", { document: "D-1", issue: "APP-6" })
    yield* ada("invitations.create", { email: "bo@example.com" })
    yield* ada("accounts.createKey", { name: "Release script" })

    for (const [call, issue, minutes] of [
      [codex, "APP-7", 95],
      [claude, "APP-6", 48],
      [gemini, "APP-8", 21]
    ] as const) {
      yield* minutesAgo(minutes)
      yield* call("issues.claim", { issue })
    }
    yield* minutesAgo(12)
    yield* claude("comments.create", {
      issue: "APP-6",
      content: "The cause is the retry in `gateway.ts`, which made a new key."
    })
    const passed = { run, container: null, exit_code: 0, git_commit: "4be1c09a".repeat(5), dirty: false, log: testLog }
    yield* claude("attestations.recordRun", { issue: "APP-6", ritual: "code-review", ...passed })
    yield* Effect.flip(claude("issues.move", { issue: "APP-6", status: "done" }))
    yield* minutesAgo(6)
    yield* Effect.flip(codex("issues.move", { issue: "APP-7", status: "done" }))
    yield* minutesAgo(2)
    yield* gemini("comments.create", { issue: "APP-8", content: "@ada should expired cards be hidden, or greyed out?" })
  }).pipe(Effect.scoped, Effect.provide(TestContext.TestContext), Effect.runPromise)
