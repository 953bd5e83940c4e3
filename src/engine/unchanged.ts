import * as Effect from "effect/Effect"
import { Conflict, invalid } from "../schemas/chaotic/errors.js"
import type { Expected } from "../schemas/chaotic/fields.js"

/**
 * Refuses an edit whose author saw other values than `current` now has. It compares fields and not `updated_at`, which
 * an agent's every heartbeat moves. `details.current` holds the present value of each field that differs.
 */
export const requireUnchanged = (name: string, current: object, expected: Expected = {}) => {
  const values = new Map<string, unknown>(Object.entries(current))
  const unknown = Object.keys(expected).find((field) => !values.has(field))
  if (unknown !== undefined) return Effect.fail(invalid([{ loc: ["expected", unknown], msg: "is not a field" }]))
  const changed = Object.keys(expected).filter((field) => values.get(field) !== expected[field])
  if (changed.length === 0) return Effect.void
  return Effect.fail(
    new Conflict({
      code: "edit_conflict",
      message: `Someone changed ${name} since you read it: ${changed.join(", ")}. Nothing was saved.`,
      details: { current: Object.fromEntries(changed.map((field) => [field, values.get(field)])) }
    })
  )
}
