import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { blankEvent, type Event, type EventScope } from "../../../schemas/chaotic/events.js"
import { timestamp } from "../../../schemas/chaotic/fields.js"
import { wrongTrigger } from "../../../schemas/chaotic/gateErrors.js"
import type { Ritual } from "../../../schemas/chaotic/rituals.js"
import { type Api, path } from "./api.js"
import * as lookups from "./lookups.js"
import { ritual as findRitual } from "./rituals.js"
import { sprint as findSprint } from "./sprints.js"

// The original's events name neither their sprint nor their ritual's id, so those scopes are worked out here.

const inProject = (api: Api, project_id: string) =>
  Effect.map(lookups.teamIdOfProject(api, project_id), (team_id) => ({ team_id, project_id }))

export const sprintScope = Effect.fnUntraced(function* (api: Api, name: string | undefined) {
  const sprint = yield* findSprint(api, name)
  return { scope: { ...(yield* inProject(api, sprint.project_id)), sprint_id: sprint.id }, label: sprint.name }
})

export const ritualScope = Effect.fnUntraced(function* (api: Api, name: string, issueRef: string | undefined) {
  const issue = issueRef === undefined ? undefined : yield* lookups.issue(api, issueRef)
  const ritual = yield* findRitual(api, { ritual: name, project: issue?.project_id })
  yield* (issue && wrongTrigger(ritual, true)) ?? Effect.void
  const scope = { ...(yield* inProject(api, ritual.project_id)), ritual_id: ritual.id, issue_id: issue?.id }
  return { scope, label: issue ? `${ritual.name} of ${issue.identifier}` : ritual.name }
})

const ofSprint = Effect.fnUntraced(function* (api: Api, scope: EventScope, events: ReadonlyArray<Event>) {
  const { team_id, project_id, sprint_id } = scope
  const contents = yield* Effect.all([
    api.all<{ id: string }>("/issues", { project_id, sprint_id }),
    api.all<{ id: string }>(path`/teams/${team_id}/documents`, { sprint_id })
  ])
  const ids = new Set<string | null>(contents.flat().map(({ id }) => id))
  return events.filter(({ issue_id, document_id, field_name, old_value, new_value }) =>
    field_name === "sprint_id" ? old_value === sprint_id || new_value === sprint_id : ids.has(issue_id ?? document_id)
  )
})

const ofRitual = Effect.fnUntraced(function* (api: Api, id: string, scope: EventScope, events: ReadonlyArray<Event>) {
  const ritual = yield* Effect.catchTag(api.get<Ritual>(path`/rituals/${id}`), "NotFound", () => Effect.succeed(null))
  if (ritual === null) {
    return [
      { ...blankEvent, id, activity_type: "ritual_deleted", created_at: timestamp(yield* Clock.currentTimeMillis) }
    ]
  }
  return events.filter(({ activity_type, field_name, new_value }) => {
    if (activity_type === "ritual_attested") return field_name === ritual.name
    if (activity_type === "ritual_approved") return new_value === ritual.name
    return scope.issue_id !== undefined && (activity_type.startsWith("intent_") || activity_type === "deleted")
  })
})

/** The events that belong to the scope's sprint or ritual, if it has one. */
export const narrowToGates = (api: Api, scope: EventScope, events: ReadonlyArray<Event>) => {
  if (scope.ritual_id) return ofRitual(api, scope.ritual_id, scope, events)
  return scope.sprint_id && events.length > 0 ? ofSprint(api, scope, events) : Effect.succeed(events)
}
