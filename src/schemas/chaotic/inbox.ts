import * as Schema from "effect/Schema"
import { NullableString, oneOf, optional, pageOf, paging, Ref } from "./fields.js"
import { read, write } from "./operation.js"

export type InboxKind = "gate_pending" | "review_requested" | "assignment" | "mention"

export const InboxEntry = Schema.suspend(() =>
  Schema.Struct({
    id: Schema.String,
    recipient_user_id: Schema.String,
    kind: oneOf<InboxKind>(),
    team_id: Schema.String,
    project_id: NullableString,
    issue_id: NullableString,
    issue_identifier: NullableString,
    document_id: NullableString,
    document_title: NullableString,
    ritual_id: NullableString,
    source_user_id: NullableString,
    source_user_name: NullableString,
    title: Schema.String,
    body: NullableString,
    created_at: Schema.String,
    read_at: NullableString
  })
)
export type InboxEntry = typeof InboxEntry.Type

/** The named team; else the current one; else all of the caller's. */
const reach = () => ({ team: optional(Ref) })

const target = () => ({ entry: Ref })

export const operations = {
  /** The caller's unarchived entries, newest first. */
  list: read(
    () => ({ ...reach(), unread: optional(Schema.Boolean), ...paging() }),
    () => pageOf(InboxEntry)
  ),
  countUnread: read(reach, () => Schema.Struct({ unread_count: Schema.Number })),
  markRead: write(target, () => InboxEntry),
  markAllRead: write(reach, () => Schema.Struct({ marked_count: Schema.Number })),
  /** Also marks it read. */
  archive: write(target, () => InboxEntry)
}
