import * as Effect from "effect/Effect"
import { pickAnyRitual, pickRitualGroup } from "../../../schemas/chaotic/gateNames.js"
import type { DecodedInput } from "../../../schemas/chaotic/operation.js"
import type { RitualGroup } from "../../../schemas/chaotic/ritualGroups.js"
import type { operations, Ritual } from "../../../schemas/chaotic/rituals.js"
import { type Adapters, type Api, needsOurServer, path } from "./api.js"
import * as lookups from "./lookups.js"

export const ritual = Effect.fnUntraced(function* (
  api: Api,
  { ritual, project, include_inactive }: DecodedInput<typeof operations.get>
) {
  const id = yield* lookups.projectId(api, project)
  return yield* pickAnyRitual(yield* api.all<Ritual>(path`/projects/${id}/rituals`, { include_inactive }), ritual)
})

const group = Effect.fnUntraced(function* (api: Api, input: { readonly group: string; readonly project?: string }) {
  const project_id = yield* lookups.projectId(api, input.project)
  return yield* pickRitualGroup(yield* api.all<RitualGroup>("/rituals/groups", { project_id }), input.group)
})

/** The original would drop a command unseen, and leave a ritual that any note satisfies. */
const bodyOf = Effect.fnUntraced(function* (
  api: Api,
  { project, group: named, run, container, runs, ...same }: Omit<DecodedInput<typeof operations.update>, "ritual">
) {
  if (run || container || runs) return yield* needsOurServer("A ritual with a command")
  return { ...same, group_id: named ? (yield* group(api, { group: named, project })).id : named }
})

export const rituals: Adapters<"rituals"> = {
  list: (api, { project, include_inactive, ...paging }) =>
    Effect.flatMap(lookups.projectId(api, project), (id) =>
      api.page(path`/projects/${id}/rituals`, paging, { include_inactive })
    ),

  get: ritual,

  create: Effect.fnUntraced(function* (api, input) {
    const body = yield* bodyOf(api, { ...input, group: input.group || undefined })
    return yield* api.post<Ritual>(path`/projects/${yield* lookups.projectId(api, input.project)}/rituals`, body)
  }),

  update: Effect.fnUntraced(function* (api, { ritual: name, ...changes }) {
    const { id } = yield* ritual(api, { ritual: name, project: changes.project, include_inactive: true })
    return yield* api.patch<Ritual>(path`/rituals/${id}`, yield* bodyOf(api, changes))
  }),

  delete: Effect.fnUntraced(function* (api, input) {
    const found = yield* ritual(api, input)
    yield* api.delete(path`/rituals/${found.id}`)
    return { ...found, is_active: false }
  })
}

export const ritualGroups: Adapters<"ritualGroups"> = {
  list: (api, input) =>
    Effect.flatMap(lookups.projectId(api, input.project), (project_id) =>
      api.page("/rituals/groups", input, { project_id })
    ),
  get: group,
  create: (api, { project, ...body }) =>
    Effect.flatMap(lookups.projectId(api, project), (project_id) => api.post("/rituals/groups", body, { project_id })),
  update: (api, { name, selection_mode, ...target }) =>
    Effect.flatMap(group(api, target), ({ id }) => api.patch(path`/rituals/groups/${id}`, { name, selection_mode })),
  delete: (api, input) => Effect.tap(group(api, input), ({ id }) => api.delete(path`/rituals/groups/${id}`))
}
