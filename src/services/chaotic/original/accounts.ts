import * as Effect from "effect/Effect"
import type { ApiKey } from "../../../schemas/chaotic/accounts.js"
import type { Agent } from "../../../schemas/chaotic/agents.js"
import { paged } from "../../../schemas/chaotic/fields.js"
import { isUuid, pickAgent, pickKey } from "../../../schemas/chaotic/names.js"
import { type Adapters, type Api, path } from "./api.js"
import * as lookups from "./lookups.js"

export const accounts: Adapters<"accounts"> = {
  signUp: (api, { name, email, password }) => api.post("/auth/signup", { name, email, password }),
  logIn: (api, login) => api.post("/auth/login", login),
  me: (api) => api.me,
  get: (api, { user }) => api.get(path`/users/${user}`),
  update: (api, changes) => api.patch("/users/me", changes),
  keys: (api, paging) => api.page("/api-keys", paging),
  createKey: (api, key) => api.post("/api-keys", key),
  revokeKey: Effect.fnUntraced(function* (api, input) {
    const key = yield* pickKey(yield* api.all<ApiKey>("/api-keys"), input.key)
    yield* api.delete(path`/api-keys/${key.id}`)
    return { ...key, is_active: false }
  })
}

const agentsOf = (api: Api, team?: string) =>
  Effect.flatMap(lookups.teamId(api, team), (id) => api.all<Agent>(path`/teams/${id}/agents`))

const findAgent = (api: Api, ref: string) =>
  isUuid(ref) ? api.get<Agent>(path`/agents/${ref}`) : Effect.flatMap(agentsOf(api), (all) => pickAgent(all, ref))

export const agents: Adapters<"agents"> = {
  list: (api, { team }) => Effect.map(agentsOf(api, team), (all) => paged(all, {})),
  get: (api, { agent }) => findAgent(api, agent),
  create: (api, { team, project, project_only, ...agent }) =>
    project || project_only
      ? Effect.flatMap(lookups.projectId(api, project), (id) => api.post(path`/projects/${id}/agents`, agent))
      : Effect.flatMap(lookups.teamId(api, team), (id) => api.post(path`/teams/${id}/agents`, agent)),
  update: (api, { agent, ...changes }) =>
    Effect.flatMap(findAgent(api, agent), ({ id }) => api.patch(path`/agents/${id}`, changes)),
  delete: (api, { agent }) =>
    Effect.flatMap(findAgent(api, agent), (found) =>
      Effect.as(api.delete(path`/agents/${found.id}`), { ...found, is_active: false })
    ),
  createKey: (api, { agent }) => Effect.flatMap(findAgent(api, agent), ({ id }) => api.post(path`/agents/${id}/keys`))
}
