import { describe, expect, it } from "@effect/vitest"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Random from "effect/Random"
import * as TestClock from "effect/TestClock"
import { backings, makeWorld, type World } from "../support/backings.js"
import { addRitual, answer, runOf } from "../support/gates.js"

// Two agents and a person act at random, several at once. A model that knows only the rules replays the event log,
// which is in commit order, and must agree with every step of it and with what the store holds afterwards.

const issues = ["APP-1", "APP-2"]
const estimateOf = (issue: string) => issues.indexOf(issue) + 2
const owedFor = { in_progress: ["plan"], done: ["tests", "design", "ship"] }
const rounds = 100

const setUp = Effect.fnUntraced(function* (world: World) {
  yield* world.owner.call("projects.update", { default_sprint_budget: 4 })
  yield* world.owner.call("sprints.get", {})
  yield* addRitual(world, "plan", { trigger: "ticket_claim" })
  yield* addRitual(world, "tests", { run: "make test" })
  yield* addRitual(world, "design", { approval_mode: "review" })
  yield* addRitual(world, "ship", { approval_mode: "gate" })
  yield* addRitual(world, "retro", { trigger: "every_sprint" })
  for (const issue of issues) yield* world.issue(issue, { estimate: estimateOf(issue) })
  return [world.owner, yield* world.agent("one"), yield* world.agent("two")]
})

const move =
  (status: string, more = {}) =>
  (who, issue: string) =>
    who.call("issues.move", { issue, status, ...more })
const answering = (action: string, ritual: string) => (who, issue: string) => answer(who, action, ritual, issue)
const running = (exitCode: number) => (who, issue: string) =>
  who.call("attestations.recordRun", runOf("tests", issue, exitCode))

/** Each operation, with how often it comes up. Those that lead towards done must win often enough to get there. */
const operations = (
  [
    [3, (who, issue) => who.call("issues.claim", { issue, lease_seconds: 600 })],
    [2, (who) => who.call("work.next", { lease_seconds: 600 })],
    [1, (who, issue) => who.call("work.release", { issue })],
    [4, move("done")],
    [4, move("done", { attest: { design: "Drawn." } })],
    [1, (who, issue) => who.call("issues.update", { issue, status: "done", attest_all: "All." })],
    [3, move("todo")],
    [1, move("in_review")],
    [1, move("canceled")],
    [3, answering("attest", "plan")],
    [1, answering("attest", "tests")],
    [1, answering("attest", "ship")],
    [10, answering("approve", "design")],
    [10, answering("complete", "ship")],
    [1, answering("reject", "design")],
    [5, running(0)],
    [1, running(1)],
    [1, (who) => who.call("sprints.close", {})],
    [5, (who) => answer(who, "attest", "retro")],
    [1, (who, issue) => who.call("attestations.forceClearIssue", { issue })]
  ] as const
).flatMap(([weight, operation]) => Array(weight).fill(operation))

const makeModel = (personId: string) => {
  const met = new Map(issues.map((issue) => [issue, new Set<string>()]))
  const state = new Map(issues.map((issue) => [issue, { status: "backlog", assignee: null }]))
  const sprint = { spent: 0, isInLimbo: false }
  const charges: Array<number> = []

  const onStatus = (issue: string, from: string, to: string) => {
    expect(from).toBe(state.get(issue).status)
    for (const ritual of owedFor[to] ?? []) expect(met.get(issue), `${issue} to ${to}`).toContain(ritual)
    if (["in_progress", "done", "canceled"].includes(to))
      expect([sprint.isInLimbo, sprint.spent > 4]).toEqual([false, false])
    if (to === "done") {
      charges.push(estimateOf(issue))
      sprint.spent += estimateOf(issue)
    } else if (from === "done" || from === "canceled") met.get(issue).clear()
    state.get(issue).status = to
  }

  const apply = ({ activity_type: type, issue_identifier: issue, user_id, field_name, old_value, new_value }) => {
    const isAttested = type === "ritual_attested" && issue !== null
    if (type === "ritual_approved" || (isAttested && field_name === "ship")) expect(user_id).toBe(personId)
    if (type === "ritual_approved") met.get(issue).add(new_value)
    if (isAttested && ["plan", "ship"].includes(field_name)) met.get(issue).add(field_name)
    if (type === "ritual_ran" && new_value === "passed") met.get(issue).add("tests")
    if (type === "ritual_ran" && new_value !== "passed" && !["done", "canceled"].includes(state.get(issue).status)) {
      met.get(issue).delete("tests")
    }
    if (type === "status_changed" || type === "lease_expired") onStatus(issue, old_value, new_value)
    if (type === "assigned" || type === "unassigned") state.get(issue).assignee = new_value
    if (type === "lease_expired") state.get(issue).assignee = null
    if (type === "sprint_closed") sprint.isInLimbo = true
    if (type === "sprint_started") Object.assign(sprint, { spent: 0, isInLimbo: false })
  }
  return { state, sprint, charges, apply }
}

/** An issue that stays in progress never passes from one holder to another. */
const expectOneHolder = (events, before) => {
  for (const [index, { activity_type, issue_identifier: issue, old_value }] of events.entries()) {
    if (activity_type !== "assigned" || old_value === null || before.get(issue).status !== "in_progress") continue
    const earlier = events.slice(0, index).filter((event) => event.issue_identifier === issue)
    expect(earlier.map(({ field_name }) => field_name)).toContain("status")
  }
}

const play = Effect.fnUntraced(function* (world: World) {
  const principals = yield* setUp(world)
  const { owner } = world
  let { scope, cursor, caller_id } = yield* owner.call("events.open", { kind: "project" })
  const model = makeModel(caller_id)
  const oneStep = Effect.map(
    Effect.all([Random.choice(operations), Random.choice(principals), Random.choice(issues)]),
    ([operation, who, issue]) =>
      Effect.catchAll(operation(who, issue), (error) => Effect.sync(() => expect(error._tag).not.toBe("Unavailable")))
  )

  for (let round = 0; round < rounds; round++) {
    yield* Effect.all(yield* Effect.all(Array(4).fill(oneStep)), { concurrency: 4 })
    yield* TestClock.adjust(60_000 * (yield* Random.nextIntBetween(0, 6)))
    const batch = yield* owner.call("events.next", { scope, cursor, wait_ms: 0 })
    cursor = batch.cursor
    expectOneHolder(batch.events, model.state)
    for (const event of batch.events) model.apply(event)

    const active = (yield* owner.call("sprints.list", { status: "active" })).items
    expect(active).toMatchObject([{ points_spent: model.sprint.spent, limbo: model.sprint.isInLimbo }])
    const now = yield* Clock.currentTimeMillis
    for (const { identifier, status, assignee_id, lease_expires_at } of (yield* owner.call("issues.list", {})).items) {
      expect({ status, assignee: assignee_id }).toEqual(model.state.get(identifier))
      expect(Date.parse(lease_expires_at) > now).toBe(status === "in_progress")
    }
  }

  const sprints = (yield* owner.call("sprints.list", {})).items
  const ledgers = yield* Effect.forEach(sprints, ({ id }) => owner.call("sprints.transactions", { sprint: id }))
  expect(ledgers.flatMap(({ items }) => items.map(({ points }) => points)).reverse()).toEqual(model.charges)
  expect(model.charges.length, "the run never reached done").toBeGreaterThan(0)
})

describe.each(backings)("random work by several principals (%s)", (backing) => {
  it.scoped.each(backing === "embedded" ? [1, 2, 3] : [5])(
    "gives no two holders, double charge, second active sprint or skipped gate, with seed %i",
    (seed) => Effect.withRandom(Effect.flatMap(makeWorld(backing), play), Random.make(seed)),
    120_000
  )
})
