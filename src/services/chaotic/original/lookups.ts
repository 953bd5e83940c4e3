import * as Effect from "effect/Effect"
import type { Agent } from "../../../schemas/chaotic/agents.js"
import type { Document } from "../../../schemas/chaotic/documents.js"
import { noProject, noTeam } from "../../../schemas/chaotic/errors.js"
import type { Issue } from "../../../schemas/chaotic/issues.js"
import type { Label } from "../../../schemas/chaotic/labels.js"
import * as Names from "../../../schemas/chaotic/names.js"
import type { Project } from "../../../schemas/chaotic/projects.js"
import type { Member, Team } from "../../../schemas/chaotic/teams.js"
import { type Api, needsOurServer, path } from "./api.js"

export const teamId = Effect.fnUntraced(function* (api: Api, named?: string) {
  const ref = named ?? api.session.team
  if (ref !== undefined && Names.isUuid(ref)) return ref
  const teams = yield* api.all<Team>("/teams")
  if (ref !== undefined) return (yield* Names.pickTeam(teams, ref)).id
  const me = teams.length === 0 ? yield* api.me : undefined
  if (me?.is_agent) return (yield* api.get<Agent>(path`/agents/${me.id}`)).agent_team_id
  return teams.length === 1 && teams[0] ? teams[0].id : yield* noTeam()
})

/** The path of the named or current team, or of something under it. */
export const teamPath = (api: Api, team: string | undefined, rest = "") =>
  Effect.map(teamId(api, team), (id) => path`/teams/${id}` + rest)

export const projectId = Effect.fnUntraced(function* (api: Api, named?: string, team?: string) {
  const ref = named ?? api.session.project
  if (ref === undefined) return yield* noProject()
  if (Names.isUuid(ref)) return ref
  return (yield* Names.pickProject(yield* api.all<Project>(path`/teams/${yield* teamId(api, team)}/projects`), ref)).id
})

export const project = (api: Api, named?: string) =>
  Effect.flatMap(projectId(api, named), (id) => api.get<Project>(path`/projects/${id}`))

/** The team that a project is in, which the session knows for its own project. */
export const teamIdOfProject = (api: Api, id: string) =>
  id === api.session.project && api.session.team ? teamId(api) : Effect.map(project(api, id), ({ team_id }) => team_id)

export const issue = (api: Api, typed: string) => {
  const ref = typed.trim()
  if (!Names.isUuid(ref) && !Names.isIssueIdentifier(ref)) return Effect.fail(Names.issueNotFound(ref))
  return api
    .get<Issue>(Names.isUuid(ref) ? path`/issues/${ref}` : path`/issues/identifier/${ref}`)
    .pipe(Effect.catchTag("NotFound", () => Names.issueNotFound(ref)))
}

export const userId = Effect.fnUntraced(function* (
  api: Api,
  team: Effect.Effect<string, Effect.Effect.Error<Api["me"]>>,
  ref: string
) {
  if (ref.toLowerCase() === "me") return (yield* api.me).id
  if (Names.isUuid(ref)) return ref
  const id = yield* team
  const members = yield* api.all<Member>(path`/teams/${id}/members`)
  const people = members.map(Names.userOf)
  return (yield* Names.pickAssignee([...people, ...(yield* api.all<Agent>(path`/teams/${id}/agents`))], ref)).id
})

/** Null and undefined pass through: they clear the field, or leave it. */
export const assigneeId = (api: Api, inProject: string, ref: string | null | undefined) => {
  if (!ref) return Effect.succeed(ref)
  return ref.toLowerCase() === "unassigned" ? Effect.succeed(null) : userId(api, teamIdOfProject(api, inProject), ref)
}

export const labels = (api: Api, team: string) => api.all<Label>(path`/teams/${team}/labels`)

export const document = Effect.fnUntraced(function* (api: Api, typed: string) {
  const ref = typed.trim()
  if (Names.isUuid(ref)) return yield* api.get<Document>(path`/documents/${ref}`)
  const all = yield* api.all<Document>(path`/teams/${yield* teamId(api)}/documents`)
  return yield* Effect.mapError(Names.pickDocument(all, ref), (error) =>
    error._tag === "NotFound" && /^D-\d+$/i.test(ref) ? needsOurServer("A document's number") : error
  )
})
