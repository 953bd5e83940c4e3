import * as Effect from "effect/Effect"
import { paged } from "../../../schemas/chaotic/fields.js"
import { pickTemplate } from "../../../schemas/chaotic/names.js"
import { findPack, packNotFound } from "../../../schemas/chaotic/packs.js"
import type { Ritual } from "../../../schemas/chaotic/rituals.js"
import { extraRitualFields, type Report, type Template } from "../../../schemas/chaotic/templates.js"
import { type Adapters, type Api, after, needsOurServer, path } from "./api.js"
import * as lookups from "./lookups.js"
import { createProject } from "./teams.js"

const templatesOf = (api: Api, team?: string) =>
  Effect.flatMap(lookups.teamPath(api, team, "/templates"), (at) => api.all<Template>(at))

const findTemplate = (api: Api, ref: string, team?: string) =>
  Effect.flatMap(templatesOf(api, team), (all) => pickTemplate(all, ref))

export const templates: Adapters<"templates"> = {
  list: (api, { team }) => Effect.map(templatesOf(api, team), (all) => paged(all, {})),

  get: (api, { template }) => findTemplate(api, template),

  create: Effect.fnUntraced(function* (api, { team, ...template }) {
    const lost = extraRitualFields.find((field) => template.body.sections.rituals?.some((ritual) => ritual[field]))
    if (lost) return yield* needsOurServer(`A template whose rituals set "${lost}"`)
    return yield* api.post<Template>(yield* lookups.teamPath(api, team, "/templates"), template)
  }),

  snapshot: Effect.fnUntraced(function* (api, { team, project, ...template }) {
    const project_id = yield* lookups.projectId(api, project, team)
    const warnings = (yield* api.all<Ritual>(path`/projects/${project_id}/rituals`))
      .filter(({ conditions, group_id }) => conditions || group_id)
      .map(({ name }) => `This server saves ${name} without its conditions or group, so it will always apply.`)
    const saved = yield* api.post<Template>(yield* lookups.teamPath(api, team, "/templates/from-project"), {
      ...template,
      project_id
    })
    return warnings.length > 0 ? { ...saved, warnings } : saved
  }),

  delete: Effect.fnUntraced(function* (api, input) {
    const { id, name } = yield* findTemplate(api, input.template)
    return yield* Effect.as(api.delete(path`/templates/${id}`), { deleted: true, id, name })
  }),

  apply: Effect.fnUntraced(function* (api, { template, project, ...consent }) {
    const { id } = yield* findTemplate(api, template)
    const project_id = yield* lookups.projectId(api, project)
    return yield* api.post<Report>(path`/templates/${id}/apply`, { project_id, ...consent })
  }),

  startProject: Effect.fnUntraced(function* (api, { template: ref, ...input }) {
    const pack = findPack(ref)
    const { id } = yield* Effect.catchTag(findTemplate(api, ref, input.team), "NotFound", () =>
      pack
        ? Effect.flatMap(lookups.teamPath(api, input.team, "/templates"), (at) => api.post<Template>(at, pack))
        : packNotFound("template or starter pack", ref)
    )
    const { id: project_id, key } = yield* createProject(api, input)
    return yield* Effect.all({
      report: api.post<Report>(path`/templates/${id}/apply`, { project_id, update_all: true }),
      project: lookups.project(api, project_id)
    }).pipe(after(`${key} was created`))
  })
}
