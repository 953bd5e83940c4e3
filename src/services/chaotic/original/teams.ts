import * as Effect from "effect/Effect"
import { paged } from "../../../schemas/chaotic/fields.js"
import type { Label } from "../../../schemas/chaotic/labels.js"
import { isUuid, pickLabel } from "../../../schemas/chaotic/names.js"
import type { Project } from "../../../schemas/chaotic/projects.js"
import type { Team } from "../../../schemas/chaotic/teams.js"
import { type Adapters, type Api, after, path } from "./api.js"
import * as lookups from "./lookups.js"

export const teams: Adapters<"teams"> = {
  list: (api) => Effect.map(api.all<Team>("/teams"), (all) => paged(all, {})),
  get: (api, { team }) => Effect.flatMap(lookups.teamPath(api, team), (at) => api.get(at)),
  create: (api, team) => api.post("/teams", team),
  update: (api, { team, ...changes }) => Effect.flatMap(lookups.teamPath(api, team), (at) => api.patch(at, changes)),
  delete: (api, { team }) =>
    Effect.flatMap(lookups.teamPath(api, team), (at) => Effect.zipLeft(api.get<Team>(at), api.delete(at))),
  members: (api, input) => Effect.flatMap(lookups.teamPath(api, input.team, "/members"), (at) => api.page(at, input))
}

export const createProject: NonNullable<Adapters<"projects">["create"]> = Effect.fnUntraced(function* (
  api,
  { team, ...settings }
) {
  const project = yield* api.post<Project>(yield* lookups.teamPath(api, team, "/projects"), settings)
  // The original drops this setting when it makes a project.
  if (!settings.human_rituals_required || project.human_rituals_required) return project
  return yield* api
    .patch<Project>(path`/projects/${project.id}`, { human_rituals_required: true })
    .pipe(after(`${project.key} was created`))
})

export const projects: Adapters<"projects"> = {
  list: (api, input) => Effect.flatMap(lookups.teamPath(api, input.team, "/projects"), (at) => api.page(at, input)),
  get: (api, { project }) => lookups.project(api, project),
  create: createProject,
  update: (api, { project, ...changes }) =>
    Effect.flatMap(lookups.projectId(api, project), (id) => api.patch(path`/projects/${id}`, changes)),
  delete: (api, { project }) => Effect.tap(lookups.project(api, project), ({ id }) => api.delete(path`/projects/${id}`))
}

const findLabel = Effect.fnUntraced(function* (api: Api, ref: string) {
  if (isUuid(ref)) return yield* api.get<Label>(path`/labels/${ref}`)
  return yield* pickLabel(yield* lookups.labels(api, yield* lookups.teamId(api)), ref)
})

export const labels: Adapters<"labels"> = {
  list: (api, input) => Effect.flatMap(lookups.teamPath(api, input.team, "/labels"), (at) => api.page(at, input)),
  get: (api, { label }) => findLabel(api, label),
  create: (api, { team, ...label }) =>
    Effect.flatMap(lookups.teamPath(api, team, "/labels"), (at) => api.post(at, label)),
  update: (api, { label, ...changes }) =>
    Effect.flatMap(findLabel(api, label), ({ id }) => api.patch(path`/labels/${id}`, changes)),
  delete: (api, { label }) => Effect.tap(findLabel(api, label), ({ id }) => api.delete(path`/labels/${id}`))
}
