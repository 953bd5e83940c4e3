import * as Effect from "effect/Effect"
import { type Adapters, type Api, pageInSteps, path } from "./api.js"
import * as lookups from "./lookups.js"

const reach = (api: Api, team = api.session.team) =>
  team === undefined ? Effect.succeed({}) : Effect.map(lookups.teamId(api, team), (team_id) => ({ team_id }))

export const inbox: Adapters<"inbox"> = {
  list: (api, { team, unread, ...paging }) =>
    Effect.flatMap(reach(api, team), (query) => pageInSteps(api, "/inbox", paging, { ...query, unread })),
  countUnread: (api, { team }) => Effect.flatMap(reach(api, team), (query) => api.get("/inbox/unread-count", query)),
  markRead: (api, { entry }) => api.post(path`/inbox/${entry}/read`),
  archive: (api, { entry }) => api.post(path`/inbox/${entry}/archive`),
  markAllRead: (api, { team }) =>
    Effect.flatMap(reach(api, team), (query) => api.post("/inbox/mark-all-read", undefined, query))
}
