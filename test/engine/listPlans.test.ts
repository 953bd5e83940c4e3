import { expect } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Random from "effect/Random"
import * as TestClock from "effect/TestClock"
import { priorities } from "../../src/schemas/chaotic/enums.js"
import { identifiers, overEveryBacking } from "../support/backings.js"

// A list starts from whichever filter is narrowest, and a search for a common word skips the index. Each filter here
// has rare values and common ones, and every plan must give what filtering and sorting all the issues gives.

const hasLabel = (issue, name) => issue.labels.some((label) => label.name === name)

const filters = [
  ...[["in_review"], ["todo"], ["todo", "done"]].map((status) => [{ status }, (i) => status.includes(i.status)]),
  ...[["urgent"], ["low", "urgent"]].map((priority) => [{ priority }, (i) => priority.includes(i.priority)]),
  ...["bug", "task", "docs"].map((issue_type) => [{ issue_type }, (i) => i.issue_type === issue_type]),
  ...["rare", "common"].map((name) => [{ label: [name] }, (i) => hasLabel(i, name)]),
  ...["needle", "hay", "y"].map((search) => [{ search }, (i) => i.title.includes(search)]),
  [{ label: ["rare", "rarer"], label_match: "any" }, (i) => hasLabel(i, "rare") || hasLabel(i, "rarer")],
  [{ exclude_priority: ["low"] }, (i) => i.priority !== "low"],
  [{ assignee: "me" }, (i) => i.assignee_id !== null],
  [{ parent: "APP-1" }, (i) => i.parent_id !== null],
  [{ sprint: "current" }, (i) => i.sprint_id !== null]
]

const sortValues = {
  created: () => 0,
  priority: (i) => -priorities.indexOf(i.priority),
  estimate: (i) => i.estimate ?? -1
}

overEveryBacking("a list's plan", (test) =>
  test("never changes its result", function* ({ owner, issue }) {
    const random = Random.make("plans")
    const pick = (items) => Effect.map(random.nextIntBetween(0, items.length), (index) => items[index])
    const rarely = (rare, usual?) => Effect.map(random.next, (chance) => (chance < 0.06 ? rare : usual))
    for (const name of ["rare", "rarer", "common"]) yield* owner.call("labels.create", { name })
    const all = [yield* issue("first")]
    while (all.length < 150) {
      yield* TestClock.adjust("1 second")
      const fields = yield* Effect.all({
        status: rarely("in_review", yield* pick(["todo", "done"])),
        priority: rarely("urgent", yield* pick(["low", "high"])),
        issue_type: rarely("bug"),
        estimate: pick([undefined, 0, 3]),
        labels: rarely(["rare", "rarer"], yield* pick([[], ["common"]])),
        assignee: rarely("me"),
        parent: rarely("APP-1"),
        sprint: rarely("current")
      })
      all.push(yield* issue(yield* rarely("needle", yield* pick(["hay", "straw"])), fields))
    }

    for (let round = 0; round < 200; round++) {
      const [[one, passesOne], [other, passesOther]] = [yield* pick(filters), yield* pick(filters)]
      const isPaired = round % 2 === 1 && !(Object.keys(other)[0] in one)
      const view = yield* Effect.all({
        sort_by: pick(Object.keys(sortValues)),
        order: pick(["asc", "desc"]),
        all_projects: pick([false, true]),
        skip: pick([0, 2]),
        limit: pick([undefined, 3, 20])
      })
      const sortValue = sortValues[view.sort_by]
      const matches = all
        .filter((i) => passesOne(i) && (!isPaired || passesOther(i)))
        .sort((a, b) => (sortValue(a) - sortValue(b) || a.number - b.number) * (view.order === "asc" ? 1 : -1))
      const end = view.skip + (view.limit ?? all.length)
      const input = { ...one, ...(isPaired && other), ...view }
      const found = yield* owner.call("issues.list", input)
      expect([identifiers(found), found.more], JSON.stringify(input)).toEqual([
        identifiers({ items: matches.slice(view.skip, end) }),
        matches.length > end
      ])
    }
  })
)
