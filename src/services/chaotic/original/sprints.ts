import * as Effect from "effect/Effect"
import { notFound } from "../../../schemas/chaotic/errors.js"
import { parseSprintIdentifier, pickSprint } from "../../../schemas/chaotic/gateNames.js"
import { isUuid } from "../../../schemas/chaotic/names.js"
import type { Sprint } from "../../../schemas/chaotic/sprints.js"
import { type Adapters, type Api, path } from "./api.js"
import * as lookups from "./lookups.js"

export const sprint = Effect.fnUntraced(function* (api: Api, ref = "current", project?: string) {
  if (isUuid(ref)) return yield* api.get<Sprint>(path`/sprints/${ref}`)
  const project_id = yield* lookups.projectId(api, parseSprintIdentifier(ref)?.key ?? project)
  const all = api.all<Sprint>(path`/projects/${project_id}/sprints`)
  const word = ref.trim().toLowerCase()
  if (word !== "current" && word !== "next") return yield* pickSprint(yield* all, ref)
  const current = yield* api.get<Sprint>("/sprints/current", { project_id })
  if (word === "current") return current
  return (yield* all).findLast(({ status }) => status === "planned") ?? (yield* notFound("sprint", ref))
})

/** Undefined passes through; null, "" and `none` mean no sprint. */
export const sprintId = (api: Api, project: string | undefined, ref: string | null | undefined) => {
  if (ref === undefined) return Effect.succeed(undefined)
  if (ref === null || /^(none)?$/i.test(ref.trim())) return Effect.succeed(null)
  return Effect.map(sprint(api, ref, project), ({ id }) => id)
}

const pathOf = (api: Api, input: { readonly sprint?: string; readonly project?: string }) =>
  Effect.map(sprint(api, input.sprint, input.project), ({ id }) => path`/sprints/${id}`)

export const sprints: Adapters<"sprints"> = {
  list: (api, input) =>
    Effect.flatMap(lookups.projectId(api, input.project), (id) =>
      api.page(path`/projects/${id}/sprints`, input, { sprint_status: input.status })
    ),
  get: (api, input) => sprint(api, input.sprint, input.project),
  update: (api, { sprint, project, ...changes }) =>
    Effect.flatMap(pathOf(api, { sprint, project }), (at) => api.patch(at, changes)),
  close: (api, input) => Effect.flatMap(pathOf(api, input), (at) => api.post(`${at}/close`)),
  transactions: (api, input) => Effect.flatMap(pathOf(api, input), (at) => api.page(`${at}/transactions`, input))
}
