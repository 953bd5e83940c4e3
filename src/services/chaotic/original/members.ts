import * as Effect from "effect/Effect"
import { pickMember } from "../../../schemas/chaotic/names.js"
import type { Member } from "../../../schemas/chaotic/teams.js"
import { type Adapters, type Api, path } from "./api.js"
import * as lookups from "./lookups.js"

const findMember = Effect.fnUntraced(function* (api: Api, input: { readonly team?: string; readonly user: string }) {
  const all = yield* api.all<Member>(yield* lookups.teamPath(api, input.team, "/members"))
  return yield* pickMember(all, input.user.toLowerCase() === "me" ? (yield* api.me).id : input.user)
})

const pathOf = ({ team_id, user_id }: Member) => path`/teams/${team_id}/members/${user_id}`

export const members: Adapters<"members"> = {
  // The original's reply leaves out the member's name and address.
  setRole: (api, { role, ...input }) =>
    Effect.flatMap(findMember(api, input), (member) =>
      Effect.as(api.patch(pathOf(member), { role }), { ...member, role })
    ),
  remove: (api, input) => Effect.tap(findMember(api, input), (member) => api.delete(pathOf(member)))
}

export const invitations: Adapters<"invitations"> = {
  list: (api, input) => Effect.flatMap(lookups.teamPath(api, input.team, "/invitations"), (at) => api.page(at, input)),
  create: (api, { team, ...invitation }) =>
    Effect.flatMap(lookups.teamPath(api, team, "/invitations"), (at) => api.post(at, invitation)),
  cancel: (api, { team, invitation: id }) =>
    Effect.flatMap(lookups.teamPath(api, team, path`/invitations/${id}`), (at) =>
      Effect.as(api.delete(at), { deleted: true, id })
    ),
  accept: (api, { token }) => api.post(path`/teams/invitations/${token}/accept`)
}
