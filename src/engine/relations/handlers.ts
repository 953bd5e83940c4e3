import * as Effect from "effect/Effect"
import { paged } from "../../schemas/chaotic/fields.js"
import { pickRelation } from "../../schemas/chaotic/relations.js"
import { notice } from "../events/notices.js"
import { resolveIssue } from "../issues/lookup.js"
import type { Handlers } from "../Tx.js"
import { addRelation, relationsOf } from "./relations.js"

export const handlers: Handlers<"relations"> = {
  list: Effect.fnUntraced(function* (tx, input) {
    return paged(yield* relationsOf(tx, (yield* resolveIssue(tx, input.issue)).id), input)
  }),

  create: Effect.fnUntraced(function* (tx, input) {
    const issue = yield* resolveIssue(tx, input.issue)
    return yield* addRelation(tx, issue, yield* resolveIssue(tx, input.related), input.relation_type ?? "blocks")
  }),

  delete: Effect.fnUntraced(function* (tx, input) {
    const issue = yield* resolveIssue(tx, input.issue)
    const { id, related_issue_id } = yield* pickRelation(yield* relationsOf(tx, issue.id), input.relation)
    yield* tx.sql`delete from relations where issue_id in (${issue.id}, ${related_issue_id}) and id = ${id}`
    yield* notice(tx, issue, "relation", "deleted", { source_issue_id: issue.id, target_issue_id: related_issue_id })
    return { deleted: true, id, issue_id: issue.id, identifier: issue.identifier }
  })
}
