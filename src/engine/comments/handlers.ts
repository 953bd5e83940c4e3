import * as Effect from "effect/Effect"
import type { Comment } from "../../schemas/chaotic/comments.js"
import { editIssue } from "../issues/edit.js"
import { resolveIssue } from "../issues/lookup.js"
import { linkMentionedIssues } from "../relations/mentions.js"
import { page } from "../rows.js"
import type { Handlers } from "../Tx.js"
import { addComment, issueComments } from "./comments.js"
import { recentComments } from "./recent.js"

export const handlers: Handlers<"comments"> = {
  list: (tx, input) =>
    Effect.flatMap(resolveIssue(tx, input.issue), ({ id }) => page<Comment>(tx, issueComments.list(tx, id), input)),

  recent: recentComments,

  create: Effect.fnUntraced(function* (tx, input) {
    const issue = yield* resolveIssue(tx, input.issue)
    const comment = yield* addComment(tx, issue, input.content)
    if (input.assign_to !== undefined) yield* editIssue(tx, issue, { assignee: input.assign_to })
    return comment
  }),

  update: Effect.fnUntraced(function* (tx, input) {
    const issue = yield* resolveIssue(tx, input.issue)
    return yield* Effect.zipLeft(issueComments.edit(tx, issue, input), linkMentionedIssues(tx, issue, input.content))
  }),

  delete: Effect.fnUntraced(function* (tx, input) {
    const issue = yield* resolveIssue(tx, input.issue)
    return { ...(yield* issueComments.remove(tx, issue, input.comment)), identifier: issue.identifier }
  })
}
