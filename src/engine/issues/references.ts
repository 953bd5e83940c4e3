import * as Effect from "effect/Effect"
import { Refused } from "../../schemas/chaotic/errors.js"
import { maxNesting } from "../../schemas/limits.js"
import { asReference } from "../access.js"
import { addRelation } from "../relations/relations.js"
import { theOnly } from "../rows.js"
import type { Tx } from "../Tx.js"
import { resolveUserId } from "../teams/people.js"
import { type IssueRow, resolveIssue } from "./lookup.js"

type Placed = Pick<IssueRow, "id" | "team_id" | "project_id">

/** Null and undefined pass through: they clear the field, or leave it. */
export const resolveAssigneeId = (tx: Tx, issue: Placed, ref: string | null | undefined) => {
  if (!ref) return Effect.succeed(ref)
  return ref.toLowerCase() === "unassigned" ? Effect.succeed(null) : asReference(resolveUserId(tx, issue.team_id, ref))
}

const badParent = (message: string) => new Refused({ code: "bad_parent", message, hint: "Choose another parent." })

export const resolveParentId = Effect.fnUntraced(function* (tx: Tx, issue: Placed, ref: string | null | undefined) {
  if (!ref) return ref
  const { sql } = tx
  const parent = yield* asReference(resolveIssue(tx, ref))
  if (parent.project_id !== issue.project_id) return yield* badParent(`${parent.identifier} is in another project.`)
  if (parent.id === issue.id) return yield* badParent("An issue cannot be its own parent.")
  const above = yield* sql<{ id: string }>`
    with recursive above (id, parent_id) as (
      select id, parent_id from issues where id = ${parent.id}
      union select i.id, i.parent_id from issues i join above on i.id = above.parent_id)
    select id from above`
  if (above.some(({ id }) => id === issue.id)) return yield* badParent(`${parent.identifier} is below this issue.`)
  const { levels } = yield* theOnly(sql<{ levels: number }>`
    with recursive below (id, level) as (
      select id, 2 from issues where parent_id = ${issue.id}
      union all select i.id, level + 1 from issues i join below on i.parent_id = below.id)
    select coalesce(max(level), 1) as levels from below`)
  if (above.length + levels > maxNesting) return yield* badParent(`Issues nest at most ${maxNesting} levels deep.`)
  return parent.id
})

/** Succeeds with the links, as seen from the issue that each starts at. */
export const addRelations = Effect.fnUntraced(function* (
  tx: Tx,
  issue: IssueRow,
  {
    blocked_by = [],
    relates_to = []
  }: { readonly blocked_by?: ReadonlyArray<string>; readonly relates_to?: ReadonlyArray<string> }
) {
  const made = []
  for (const ref of blocked_by) made.push(yield* addRelation(tx, yield* resolveIssue(tx, ref), issue, "blocks"))
  for (const ref of relates_to) made.push(yield* addRelation(tx, issue, yield* resolveIssue(tx, ref), "relates_to"))
  return made
})
