import * as Effect from "effect/Effect"
import type { Tree } from "./insight.js"
import type { Relation } from "./relations.js"

export interface Reached {
  readonly id: string
  readonly identifier: string
  readonly title: string | null
  readonly status: string
}

export const maxTreeIssues = 500

export const blockersIn = (relations: ReadonlyArray<Relation>) =>
  relations
    .filter(({ relation_type }) => relation_type === "blocked_by")
    .map(
      (relation): Reached => ({
        id: relation.related_issue_id,
        identifier: relation.related_issue_identifier ?? relation.related_issue_id,
        title: relation.related_issue_title ?? null,
        status: relation.related_issue_status ?? ""
      })
    )

/** Breadth first, so that the limit drops the farthest issues. The engine and the original's adapter share it. */
export const walkTree = Effect.fnUntraced(function* <E>(
  root: Reached,
  around: (id: string) => Effect.Effect<{ relations: ReadonlyArray<Relation>; children: ReadonlyArray<Reached> }, E>
) {
  const reached = new Map([[root.id, root]])
  const issues: Array<Tree["issues"][number]> = []
  let more = false
  const admit = (found: ReadonlyArray<Reached>) =>
    found.flatMap((issue) => {
      if (!reached.has(issue.id) && reached.size < maxTreeIssues) reached.set(issue.id, issue)
      more ||= !reached.has(issue.id)
      return reached.has(issue.id) ? [issue.identifier] : []
    })
  // A map iterates over what is added while it runs.
  for (const { id, identifier, title, status } of reached.values()) {
    const { relations, children } = title === null ? { relations: [], children: [] } : yield* around(id)
    issues.push({ identifier, title, status, blocked_by: admit(blockersIn(relations)), children: admit(children) })
  }
  return { issues, more } satisfies Tree
})
