import * as Effect from "effect/Effect"
import { invalid, Refused } from "../../schemas/chaotic/errors.js"
import { paged } from "../../schemas/chaotic/fields.js"
import type { InputTo, Tx } from "../Tx.js"
import { editIssue } from "./edit.js"
import { reloadIssue, resolveIssue } from "./lookup.js"

/** One edit of several issues, all or nothing. A null leaves its field alone. */
export const updateSeveral = Effect.fnUntraced(function* (
  tx: Tx,
  { issues: refs, ...fields }: InputTo<"issues", "updateSeveral">
) {
  if (fields.labels && fields.add_labels) {
    return yield* invalid([{ loc: ["add_labels"], msg: "cannot be given together with the whole set of labels" }])
  }
  const found = yield* Effect.forEach(refs, (ref) => resolveIssue(tx, ref))
  if (new Set(found.map(({ team_id }) => team_id)).size > 1) {
    return yield* new Refused({ code: "several_teams", message: "The issues must all be in one team." })
  }
  const edit = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null))
  const updated = yield* Effect.forEach(new Map(found.map((issue) => [issue.id, issue])).values(), (issue) =>
    Effect.zipRight(editIssue(tx, issue, edit), reloadIssue(tx, issue.id))
  )
  return paged(updated, {})
})
