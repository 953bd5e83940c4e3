import * as Effect from "effect/Effect"
import { resolveProject } from "../projects/projects.js"
import type { InputTo, Tx } from "../Tx.js"
import { pageOfIssues, selectIssues } from "./lookup.js"

export const listHeld = Effect.fnUntraced(function* (tx: Tx, input: InputTo<"issues", "held">) {
  const { sql } = tx
  const project = yield* resolveProject(tx, input.project)
  const held = sql`
    where i.project_id = ${project.id} and i.status = 'in_progress' and i.assignee_id is not null
    order by i.created_at, i.seq`
  const { items, more } = yield* pageOfIssues(tx, selectIssues(tx, held), input)
  // Heartbeats move `updated_at`, so only the log knows when the hold began. An imported issue may have no such event.
  const dated = yield* Effect.forEach(items, (issue) =>
    Effect.map(
      sql<{ created_at: string }>`
        select created_at from events
        where issue_id = ${issue.id} and activity_type in ('created', 'status_changed', 'assigned')
        order by seq desc limit 1`,
      ([began]) => ({ ...issue, held_since: began?.created_at ?? issue.updated_at })
    )
  )
  return { items: dated, more }
})
