import * as Schema from "effect/Schema"
import { Message, NullableString, optional, pageOf, paging, Ref } from "./fields.js"
import { read, write } from "./operation.js"

export const Comment = Schema.suspend(() =>
  Schema.Struct({
    id: Schema.String,
    issue_id: Schema.String,
    author_id: Schema.String,
    author_name: NullableString,
    content: Schema.String,
    created_at: Schema.String,
    updated_at: Schema.String
  })
)
export type Comment = typeof Comment.Type

/** The reply to deleting a comment or a relation of an issue. */
export const RemovedFromIssue = Schema.suspend(() =>
  Schema.Struct({ deleted: Schema.Boolean, id: Schema.String, issue_id: Schema.String, identifier: Schema.String })
)

export const operations = {
  list: read(
    () => ({ issue: Ref, ...paging() }),
    () => pageOf(Comment)
  ),
  create: write(
    () => ({ issue: Ref, content: Message, assign_to: optional(Ref) }),
    () => Comment
  ),
  update: write(
    () => ({ issue: Ref, comment: Ref, content: Message }),
    () => Comment
  ),
  delete: write(
    () => ({ issue: Ref, comment: Ref }),
    () => RemovedFromIssue
  )
}
