import * as Effect from "effect/Effect"
import type { EventScope } from "../../schemas/chaotic/events.js"
import { wrongTrigger } from "../../schemas/chaotic/gateErrors.js"
import { resolveIssue } from "../issues/lookup.js"
import { resolveRitual } from "../rituals/rituals.js"
import type { Db, Tx } from "../Tx.js"

export const ritualScope = Effect.fnUntraced(function* (tx: Tx, name: string, issueRef: string | undefined) {
  const issue = issueRef === undefined ? undefined : yield* resolveIssue(tx, issueRef)
  const { project, ritual } = yield* resolveRitual(tx, { ritual: name, project: issue?.project_id })
  yield* (issue && wrongTrigger(ritual, true)) ?? Effect.void
  return {
    scope: { team_id: project.team_id, project_id: project.id, ritual_id: ritual.id, issue_id: issue?.id },
    label: issue ? `${ritual.name} of ${issue.identifier}` : ritual.name
  }
})

/** Conditions on `events e` for all of a scope but its team. */
export const scopeConditions = ({ sql }: Db, scope: EventScope) => {
  const { project_id, issue_id, document_id, sprint_id, ritual_id, only } = scope
  const isIntent = sql`e.activity_type in ('intent_opened', 'intent_cleared', 'intent_canceled')`
  return [
    project_id && sql`e.project_id = ${project_id}`,
    document_id && sql`e.document_id = ${document_id}`,
    sprint_id && sql`(e.sprint_id = ${sprint_id} or (e.field_name = 'sprint_id' and e.old_value = ${sprint_id}))`,
    ritual_id && issue_id
      ? sql`(e.issue_id = ${issue_id} and (e.ritual_id = ${ritual_id} or ${isIntent} or e.activity_type = 'deleted')
          or e.ritual_id = ${ritual_id} and e.activity_type = 'ritual_deleted')`
      : [issue_id && sql`e.issue_id = ${issue_id}`, ritual_id && sql`e.ritual_id = ${ritual_id}`],
    only &&
      (only === "ritual" ? sql`(e.ritual_id is not null or ${isIntent})` : sql`e.${sql(`${only}_id`)} is not null`)
  ]
    .flat()
    .flatMap((condition) => condition || [])
}
