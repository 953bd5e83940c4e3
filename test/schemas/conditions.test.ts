import * as fc from "effect/FastCheck"
import { expect, test } from "vitest"
import { conditionsHold, faultOfConditions } from "../../src/schemas/chaotic/conditions.js"
import { issueTypes, priorities, statuses } from "../../src/schemas/chaotic/enums.js"
import { awkwardValue, fuzzing, runs, soup } from "../support/fuzz.js"

const fields = {
  estimate: fc.option(fc.nat(13)),
  priority: fc.constantFrom(...priorities),
  issue_type: fc.constantFrom(...issueTypes),
  status: fc.constantFrom(...statuses),
  labels: fc.subarray(["ui", "Ops", "é"])
}
const traits = fc.record(fields)
const operators = ["eq", "in", "gte", "lte", "contains", "isnull"]
const keys = Object.keys(fields).flatMap((field) => operators.map((operator) => `${field}__${operator}`))

test(
  "any condition is refused with a reason or can be judged, and one that is refused lets no issue by",
  fuzzing,
  () => {
    const key = fc.oneof(fc.constantFrom(...keys), soup([...Object.keys(fields), ...operators, "__"]))
    const known = fc.oneof(...Object.values(fields), fc.boolean())
    const conditions = fc.dictionary(key, fc.oneof(known, fc.array(known), awkwardValue), { maxKeys: 1 })
    fc.assert(
      fc.property(conditions, traits, (conditions, issue) => {
        const [fault, holds] = [faultOfConditions(conditions), conditionsHold(conditions, issue)]
        expect(holds).toBeTypeOf("boolean")
        if (fault !== undefined) expect([fault, holds]).toEqual([expect.stringMatching(/must be|no meaning/), true])
      }),
      runs(2000)
    )
  }
)

test("conditions that describe one issue hold for another just when it is alike", fuzzing, () =>
  fc.assert(
    fc.property(traits, traits, fc.constantFrom(...Object.keys(fields)), (one, other, field) => {
      const holds = (...wanted: Array<[string, unknown]>) => {
        const conditions = Object.fromEntries(wanted.map(([operator, value]) => [`${field}__${operator}`, value]))
        expect(faultOfConditions(conditions)).toBeUndefined()
        return conditionsHold(JSON.parse(JSON.stringify(conditions)), other)
      }
      const value = one[field]
      const isAlike = `${value}` === `${other[field]}`
      expect(holds(["eq", value])).toBe(isAlike)
      expect(holds(["isnull", true])).toBe(!holds(["isnull", false]))
      if (field === "labels") return
      expect(holds(["in", [value]])).toBe(isAlike)
      if (field !== "issue_type" && value !== null) expect(holds(["gte", value], ["lte", value])).toBe(isAlike)
    }),
    runs(500)
  )
)
