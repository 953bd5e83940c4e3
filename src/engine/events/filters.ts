import * as Effect from "effect/Effect"
import type { EventFilter, EventScope, EventTarget } from "../../schemas/chaotic/events.js"
import { resolveLabels } from "../labels/labels.js"
import { among } from "../rows.js"
import { resolveSprint } from "../sprints/sprints.js"
import type { Db, Tx } from "../Tx.js"
import { resolveUserId } from "../teams/people.js"

/** Turns a waiter's names into ids once, so that a later renaming cannot change what it waits for. */
export const resolveFilter = Effect.fnUntraced(function* (tx: Tx, scope: EventScope, target: EventTarget) {
  const teamId = scope.team_id
  const { status, assignee, author, label, sprint } = target
  const isUnassigned = assignee?.toLowerCase() === "unassigned"
  return {
    status,
    assignee_id: isUnassigned ? null : assignee && (yield* resolveUserId(tx, teamId, assignee)),
    author_id: author && (yield* resolveUserId(tx, teamId, author)),
    sprint_id: sprint && (yield* resolveSprint(tx, sprint, scope.project_id)).id,
    label_ids: (yield* resolveLabels(tx, teamId, label)).map(({ id }) => id)
  } satisfies EventFilter
})

/** Conditions on `events e`. They read only the log, so a replay finds the same events as a live wait did. */
export const filterConditions = (
  db: Db,
  { status = [], assignee_id, author_id, sprint_id, label_ids = [] }: EventFilter = {}
) => {
  const { sql } = db
  return [
    status.length > 0 && among(db, "e.issue_status", status),
    assignee_id === null && sql`e.issue_status is not null and e.issue_assignee_id is null`,
    assignee_id && sql`e.issue_assignee_id = ${assignee_id}`,
    author_id && sql`e.user_id = ${author_id}`,
    sprint_id && sql`e.sprint_id = ${sprint_id}`,
    ...label_ids.map((id) => sql`e.label_ids like ${`%${id}%`}`)
  ].flatMap((condition) => condition || [])
}
