import * as Schema from "effect/Schema"
import { commentFields } from "./comments.js"
import {
  clearable,
  expecting,
  Message,
  NullableString,
  optional,
  pageOf,
  paging,
  Ref,
  several,
  shortText,
  Text,
  whole
} from "./fields.js"
import { Issue } from "./issues.js"
import { Label } from "./labels.js"
import { read, write } from "./operation.js"

const documentFields = () => ({
  id: Schema.String,
  /** Such as `D-91`. The original's server does not number documents. */
  identifier: optional(Schema.String),
  team_id: Schema.String,
  author_id: Schema.String,
  author_name: NullableString,
  /** Null for a document of the whole team. */
  project_id: NullableString,
  sprint_id: NullableString,
  title: Schema.String,
  content: NullableString,
  icon: NullableString,
  created_at: Schema.String,
  updated_at: Schema.String,
  labels: Schema.Array(Label)
})

export const Document = Schema.suspend(() => Schema.Struct(documentFields()))
export type Document = typeof Document.Type

export const DocumentComment = Schema.suspend(() => Schema.Struct({ ...commentFields(), document_id: Schema.String }))
export type DocumentComment = typeof DocumentComment.Type

export const DocumentDetail = Schema.suspend(() =>
  Schema.Struct({ ...documentFields(), comments: Schema.Array(DocumentComment), linked_issues: Schema.Array(Issue) })
)
export type DocumentDetail = typeof DocumentDetail.Type

const revisionFields = () => ({
  id: Schema.String,
  document_id: Schema.String,
  version: Schema.Number,
  title: Schema.String,
  author_id: NullableString,
  author_name: NullableString,
  created_at: Schema.String
})

export const DocumentRevision = Schema.suspend(() => Schema.Struct({ ...revisionFields(), content: NullableString }))
export type DocumentRevision = typeof DocumentRevision.Type

/** A document is named by its id, its number (`D-91`), its title in any letter case, or the start of its id. */
const target = () => ({ document: Ref })

const pagedTarget = () => ({ ...target(), ...paging() })

const editable = () => ({ content: clearable(Text), icon: clearable(Text), sprint: clearable(Ref) })

const linkFields = () => ({ document_id: Schema.String, issue_id: Schema.String })

export const operations = {
  /** Last updated first. The named project's; else the current one's, unless `all_projects` is set or there is none. */
  list: read(
    () => ({
      team: optional(Ref),
      project: optional(Ref),
      all_projects: optional(Schema.Boolean),
      sprint: optional(Ref),
      /** Literal text in the title, in any letter case. */
      search: optional(Text),
      ...paging()
    }),
    () => pageOf(Document)
  ),
  linkedTo: read(
    () => ({ issue: Ref }),
    () => pageOf(Document)
  ),
  get: read(target, () => Document),
  show: read(target, () => DocumentDetail),
  /** In the named project; else the current one, unless `is_global` is set or there is none. */
  create: write(
    () => ({
      team: optional(Ref),
      project: clearable(Ref),
      is_global: optional(Schema.Boolean),
      title: shortText(500),
      ...editable()
    }),
    () => Document
  ),
  update: write(
    () => ({
      ...target(),
      title: optional(shortText(500)),
      project: clearable(Ref),
      ...editable(),
      add_labels: several(Ref),
      remove_labels: several(Ref),
      ...expecting()
    }),
    () => Document
  ),
  delete: write(target, () => Schema.Struct({ deleted: Schema.Boolean, id: Schema.String })),

  revisions: read(pagedTarget, () => pageOf(Schema.Struct(revisionFields()))),
  revision: read(
    () => ({ ...target(), version: whole(0) }),
    () => DocumentRevision
  ),

  link: write(
    () => ({ ...target(), issue: Ref }),
    () => Schema.Struct({ message: Schema.String, linked: Schema.Boolean, ...linkFields() })
  ),
  unlink: write(
    () => ({ ...target(), issue: Ref }),
    () => Schema.Struct({ unlinked: Schema.Boolean, ...linkFields() })
  ),

  comments: read(pagedTarget, () => pageOf(DocumentComment)),
  comment: write(
    () => ({ ...target(), content: Message }),
    () => DocumentComment
  ),
  editComment: write(
    () => ({ ...target(), comment: Ref, content: Message, ...expecting() }),
    () => DocumentComment
  ),
  deleteComment: write(
    () => ({ ...target(), comment: Ref }),
    () => Schema.Struct({ deleted: Schema.Boolean, id: Schema.String, document_id: Schema.String })
  )
}
