import { describe, expect, it } from "vitest"
import { picksOf } from "../../src/engine/rituals/selection.js"
import { conditionsHold } from "../../src/schemas/chaotic/conditions.js"

/** How often each member is picked over 4,000 issues. */
const shares = (selection_mode: string, all) => {
  const picks = Array.from({ length: 4000 }, (_, n) =>
    picksOf({ selection_mode } as never, all, { subjectId: `issue-${n}`, all, isBegun: () => false })
  ).flat()
  return all.map((member) => picks.filter((pick) => pick === member).length / 4000)
}

const near = (...values: Array<number>) => values.map((value) => expect.closeTo(value, 1.3))

describe("a group", () => {
  it("picks one member by weight", () => {
    const members = [1, 3, 6].map((weight) => ({ id: `ritual-${weight}`, weight }))
    expect(shares("random_one", members)).toEqual(near(0.1, 0.3, 0.6))
  })

  it("picks each member by its own percentage", () => {
    const members = [25, 70, 100].map((percentage) => ({ id: `ritual-${percentage}`, percentage }))
    expect(shares("percentage", members)).toEqual([...near(0.25, 0.7), 1])
  })
})

describe("conditions", () => {
  const issue = { estimate: null, priority: "high", issue_type: "bug", status: "todo", labels: ["API", "db"] }

  it.each([
    [{ priority__gte: "medium", issue_type__in: ["bug", "task"] }, true],
    [{ priority__lte: "medium" }, false],
    [{ estimate__lte: 3 }, false],
    [{ estimate__isnull: true, labels__isnull: false }, true],
    [{ labels__contains: "api", status__contains: "do" }, true],
    [{ labels__in: ["ui"] }, false],
    [{ labels__eq: ["db", "API"], status__eq: "todo" }, true],
    [{ estimate__gte: "unreadable" }, true]
  ])("%j hold: %s", (conditions, holds) => expect(conditionsHold(conditions, issue)).toBe(holds))
})
