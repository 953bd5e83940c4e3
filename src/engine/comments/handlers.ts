import * as Effect from "effect/Effect"
import type { Comment } from "../../schemas/chaotic/comments.js"
import { notFound } from "../../schemas/chaotic/errors.js"
import { requireAuthor } from "../access.js"
import { notice } from "../events/notices.js"
import { editIssue } from "../issues/edit.js"
import { resolveIssue } from "../issues/lookup.js"
import { linkMentionedIssues } from "../relations/mentions.js"
import { page } from "../rows.js"
import type { Handlers, Tx } from "../Tx.js"
import { requireUnchanged } from "../unchanged.js"
import { addComment, commentsOf } from "./comments.js"
import { recentComments } from "./recent.js"

const resolveOwnComment = Effect.fnUntraced(function* (
  tx: Tx,
  input: { readonly issue: string; readonly comment: string }
) {
  const issue = yield* resolveIssue(tx, input.issue)
  const [comment] = yield* commentsOf(tx, issue.id, input.comment)
  if (!comment)
    return yield* notFound("comment", input.comment, `See the ids in: chaotic issue show ${issue.identifier}`)
  yield* requireAuthor(tx, comment, "change that comment")
  return { issue, comment }
})

export const handlers: Handlers<"comments"> = {
  list: (tx, input) =>
    Effect.flatMap(resolveIssue(tx, input.issue), ({ id }) => page<Comment>(tx, commentsOf(tx, id), input)),

  recent: recentComments,

  create: Effect.fnUntraced(function* (tx, input) {
    const issue = yield* resolveIssue(tx, input.issue)
    const comment = yield* addComment(tx, issue, input.content)
    if (input.assign_to !== undefined) yield* editIssue(tx, issue, { assignee: input.assign_to })
    return comment
  }),

  update: Effect.fnUntraced(function* (tx, { content, ...input }) {
    const { issue, comment } = yield* resolveOwnComment(tx, input)
    yield* requireUnchanged("the comment", comment, input.expected)
    yield* tx.sql`update comments set content = ${content}, updated_at = ${tx.now} where issue_id = ${issue.id} and id = ${comment.id}`
    yield* linkMentionedIssues(tx, issue, content)
    const edited = { ...comment, content, updated_at: tx.now }
    return yield* Effect.as(notice(tx, issue, "comment", "updated", edited), edited)
  }),

  delete: Effect.fnUntraced(function* (tx, input) {
    const { issue, comment } = yield* resolveOwnComment(tx, input)
    yield* tx.sql`delete from comments where issue_id = ${issue.id} and id = ${comment.id}`
    yield* notice(tx, issue, "comment", "deleted", { id: comment.id, issue_id: issue.id })
    return { deleted: true, id: comment.id, issue_id: issue.id, identifier: issue.identifier }
  })
}
