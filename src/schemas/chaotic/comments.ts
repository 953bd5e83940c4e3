import * as Schema from "effect/Schema"
import { expecting, Message, NullableString, oneOf, optional, pageOf, paging, Ref } from "./fields.js"
import { read, write } from "./operation.js"

/** What a comment has, whatever it is on. */
export const commentFields = () => ({
  id: Schema.String,
  author_id: Schema.String,
  author_name: NullableString,
  content: Schema.String,
  created_at: Schema.String,
  updated_at: Schema.String
})

export const Comment = Schema.suspend(() => Schema.Struct({ ...commentFields(), issue_id: Schema.String }))
export type Comment = typeof Comment.Type

export const TeamComment = Schema.suspend(() =>
  Schema.Struct({
    ...commentFields(),
    source_type: oneOf<"issue" | "document">(),
    issue_id: NullableString,
    issue_identifier: NullableString,
    issue_title: NullableString,
    document_id: NullableString,
    document_title: NullableString,
    document_icon: NullableString
  })
)
export type TeamComment = typeof TeamComment.Type

/** The reply to deleting a comment or a relation of an issue. */
export const RemovedFromIssue = Schema.suspend(() =>
  Schema.Struct({ deleted: Schema.Boolean, id: Schema.String, issue_id: Schema.String, identifier: Schema.String })
)

export const operations = {
  list: read(
    () => ({ issue: Ref, ...paging() }),
    () => pageOf(Comment)
  ),
  /** On the team's issues and documents, newest first. */
  recent: read(
    () => ({ team: optional(Ref), ...paging() }),
    () => pageOf(TeamComment)
  ),
  create: write(
    () => ({ issue: Ref, content: Message, assign_to: optional(Ref) }),
    () => Comment
  ),
  update: write(
    () => ({ issue: Ref, comment: Ref, content: Message, ...expecting() }),
    () => Comment
  ),
  delete: write(
    () => ({ issue: Ref, comment: Ref }),
    () => RemovedFromIssue
  )
}
