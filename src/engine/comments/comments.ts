import * as Effect from "effect/Effect"
import type { Comment } from "../../schemas/chaotic/comments.js"
import { uuid } from "../../schemas/uuid.js"
import { notice } from "../events/notices.js"
import { recordIssueEvent } from "../events/record.js"
import { notifyMentioned, placeOfIssue } from "../inbox/notify.js"
import type { IssueRow } from "../issues/lookup.js"
import { linkMentionedIssues } from "../relations/mentions.js"
import { insert } from "../rows.js"
import type { Db, Tx } from "../Tx.js"

/** Oldest first; or just the one with `commentId`. */
export const commentsOf = ({ sql }: Db, issueId: string, commentId?: string) =>
  sql<Comment>`
    select c.id, c.issue_id, c.author_id, u.name as author_name, c.content, c.created_at, c.updated_at
    from comments c join users u on u.id = c.author_id
    where c.issue_id = ${issueId} ${commentId === undefined ? sql`` : sql`and c.id = ${commentId}`}
    order by c.created_at, c.seq`

export const addComment = Effect.fnUntraced(function* (tx: Tx, issue: IssueRow, content: string) {
  const row = {
    id: uuid(),
    issue_id: issue.id,
    author_id: tx.caller.id,
    content,
    created_at: tx.now,
    updated_at: tx.now
  }
  yield* insert(tx, "comments", row)
  yield* linkMentionedIssues(tx, issue, content)
  yield* notifyMentioned(tx, placeOfIssue(issue), issue.identifier, content)
  yield* recordIssueEvent(tx, tx.caller.id, issue, {
    activity_type: "commented",
    field_name: "comment",
    new_value: content
  })
  const comment = { ...row, author_name: tx.caller.name } satisfies Comment
  return yield* Effect.as(notice(tx, issue, "comment", "created", comment), comment)
})
