import * as Effect from "effect/Effect"
import { type Adapters, type Api, everything, path, type Query } from "./api.js"
import * as lookups from "./lookups.js"

const maxPage = 200

/** A page of any size from a list that the original gives out 200 items at a time. */
export const pageInSteps = Effect.fnUntraced(function* <A>(
  api: Api,
  target: string,
  { skip = 0, limit = everything }: { readonly skip?: number; readonly limit?: number },
  query: Query
) {
  const items: Array<A> = []
  for (let isFull = true; isFull && items.length <= limit; ) {
    const step = yield* api.all<A>(target, { ...query, skip: skip + items.length, limit: maxPage })
    items.push(...step)
    isFull = step.length === maxPage
  }
  return { items: items.slice(0, limit), more: items.length > limit }
})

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
