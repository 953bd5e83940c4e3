import * as Effect from "effect/Effect"
import { recordIssueEvent } from "../events/record.js"
import { notifyMentioned, placeOfIssue } from "../inbox/notify.js"
import type { IssueRow } from "../issues/lookup.js"
import { linkMentionedIssues } from "../relations/mentions.js"
import type { Tx } from "../Tx.js"
import { threads } from "./thread.js"

export const issueComments = threads({ table: "comments", column: "issue_id", shownBy: "chaotic issue show" })

export const addComment = Effect.fnUntraced(function* (tx: Tx, issue: IssueRow, content: string) {
  const comment = yield* issueComments.add(tx, issue, content)
  yield* linkMentionedIssues(tx, issue, content)
  yield* notifyMentioned(tx, placeOfIssue(issue), issue.identifier, content)
  yield* recordIssueEvent(tx, tx.caller.id, issue, {
    activity_type: "commented",
    field_name: "comment",
    new_value: content
  })
  return comment
})
