import * as Effect from "effect/Effect"
import type { RelationType } from "../../../schemas/chaotic/enums.js"
import { Refused } from "../../../schemas/chaotic/errors.js"
import { pickRelation, type Relation } from "../../../schemas/chaotic/relations.js"
import { type Adapters, type Api, after, path } from "./api.js"
import * as lookups from "./lookups.js"

export const relationsOf = (api: Api, issueId: string) => api.all<Relation>(path`/issues/${issueId}/relations`)

/** The original keeps one link for each ordered pair, and answers a second with the first, whatever its type. */
export const link = Effect.fnUntraced(function* (api: Api, fromId: string, toId: string, relation_type: RelationType) {
  const relations = path`/issues/${fromId}/relations`
  const post = api.post<Relation>(relations, { related_issue_id: toId, relation_type }).pipe(
    Effect.catchIf(
      (error) => error._tag === "Refused" && /cycl|circular/i.test(error.message),
      ({ message }) => new Refused({ code: "cycle", message })
    )
  )
  const relation = yield* post
  if (relation.relation_type === relation_type || relation_type === "relates_to") return relation
  if (relation.relation_type === "blocks") return relation
  yield* api.delete(relations + path`/${relation.id}`)
  return yield* post.pipe(after(`The earlier ${relation.relation_type} link was removed`))
})

export const relations: Adapters<"relations"> = {
  list: (api, input) =>
    Effect.flatMap(lookups.issue(api, input.issue), ({ id }) => api.page(path`/issues/${id}/relations`, input)),

  create: Effect.fnUntraced(function* (api, input) {
    const issue = yield* lookups.issue(api, input.issue)
    return yield* link(api, issue.id, (yield* lookups.issue(api, input.related)).id, input.relation_type ?? "blocks")
  }),

  delete: Effect.fnUntraced(function* (api, input) {
    const issue = yield* lookups.issue(api, input.issue)
    const { id } = yield* pickRelation(yield* relationsOf(api, issue.id), input.relation)
    yield* api.delete(path`/issues/${issue.id}/relations/${id}`)
    return { deleted: true, id, issue_id: issue.id, identifier: issue.identifier }
  })
}
