import * as Effect from "effect/Effect"
import type { Comment } from "../../../schemas/chaotic/comments.js"
import { type Adapters, after, pageInSteps, path } from "./api.js"
import * as lookups from "./lookups.js"

export const comments: Adapters<"comments"> = {
  list: (api, input) =>
    Effect.flatMap(lookups.issue(api, input.issue), ({ id }) => api.page(path`/issues/${id}/comments`, input)),

  recent: (api, { team, ...paging }) =>
    Effect.flatMap(lookups.teamId(api, team), (team_id) => pageInSteps(api, "/issues/comments", paging, { team_id })),

  create: Effect.fnUntraced(function* (api, { content, ...input }) {
    const { id, project_id } = yield* lookups.issue(api, input.issue)
    const assignee_id = yield* lookups.assigneeId(api, project_id, input.assign_to)
    const comment = yield* api.post<Comment>(path`/issues/${id}/comments`, { content })
    if (assignee_id !== undefined)
      yield* api.patch(path`/issues/${id}`, { assignee_id }).pipe(after("The comment was added"))
    return comment
  }),

  update: (api, { issue, comment, content }) =>
    Effect.flatMap(lookups.issue(api, issue), ({ id }) =>
      api.patch(path`/issues/${id}/comments/${comment}`, { content })
    ),

  delete: Effect.fnUntraced(function* (api, input) {
    const { id, identifier } = yield* lookups.issue(api, input.issue)
    yield* api.delete(path`/issues/${id}/comments/${input.comment}`)
    return { deleted: true, id: input.comment, issue_id: id, identifier }
  })
}
