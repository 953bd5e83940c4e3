import * as Schema from "effect/Schema"
import { Comment } from "./comments.js"
import {
  type IssueType,
  issueTypes,
  type Priority,
  priorities,
  type Status,
  sortKeys,
  sortOrders,
  statuses
} from "./enums.js"
import { Refused } from "./errors.js"
import {
  clearable,
  expecting,
  listOf,
  Message,
  NullableNumber,
  NullableString,
  oneOf,
  optional,
  pageOf,
  paging,
  Ref,
  rechecking,
  several,
  shortText,
  Text,
  Time,
  whole
} from "./fields.js"
import { Label } from "./labels.js"
import { read, write } from "./operation.js"
import { Relation } from "./relations.js"

export const issueFields = () => ({
  id: Schema.String,
  project_id: Schema.String,
  identifier: Schema.String,
  number: Schema.Number,
  /** Only an imported issue has it: its id in the tracker that it came from. */
  source_id: optional(NullableString),
  title: Schema.String,
  description: NullableString,
  status: oneOf<Status>(),
  priority: oneOf<Priority>(),
  issue_type: oneOf<IssueType>(),
  estimate: NullableNumber,
  assignee_id: NullableString,
  /** The original's server leaves it out. */
  assignee_name: optional(NullableString),
  creator_id: Schema.String,
  creator_name: NullableString,
  sprint_id: NullableString,
  parent_id: NullableString,
  due_date: NullableString,
  completed_at: NullableString,
  lease_expires_at: NullableString,
  created_at: Schema.String,
  updated_at: Schema.String,
  labels: Schema.Array(Label)
})

export const Issue = Schema.suspend(() => Schema.Struct(issueFields()))
export type Issue = typeof Issue.Type

export const IssueDetail = Schema.suspend(() =>
  Schema.Struct({
    ...issueFields(),
    comments: Schema.Array(Comment),
    sub_issues: Schema.Array(Issue),
    relations: Schema.Array(Relation),
    documents: Schema.Array(
      Schema.Struct({ id: Schema.String, identifier: optional(Schema.String), title: Schema.String })
    ),
    attestations: Schema.Array(
      Schema.Struct({
        ritual_name: Schema.String,
        attested_by_name: NullableString,
        attested_at: Schema.String,
        approved_at: NullableString,
        note: NullableString
      })
    ),
    sprint_name: NullableString,
    parent_identifier: NullableString
  })
)
export type IssueDetail = typeof IssueDetail.Type

const revisionFields = () => ({
  id: Schema.String,
  issue_id: Schema.String,
  version: Schema.Number,
  author_id: NullableString,
  author_name: NullableString,
  created_at: Schema.String
})

export const Revision = Schema.suspend(() => Schema.Struct({ ...revisionFields(), description: NullableString }))
export type Revision = typeof Revision.Type

const status = () => Schema.Literal(...statuses)
const priority = () => Schema.Literal(...priorities)
const issueType = () => Schema.Literal(...issueTypes)

const maxLeaseSeconds = 366 * 86_400

/** Here and everywhere, an issue is named by its identifier, in either case, or its id. */
const target = () => ({ issue: Ref })

/** The current project, unless another or the whole team is asked for. */
const reach = () => ({ project: optional(Ref), team: optional(Ref), all_projects: optional(Schema.Boolean) })

const editable = () => ({
  description: clearable(Text),
  status: optional(status()),
  priority: optional(priority()),
  issue_type: optional(issueType()),
  estimate: clearable(whole(0, 100)),
  /** `me`, a name, an e-mail address or an id. */
  assignee: clearable(Ref),
  parent: clearable(Ref),
  /** `none` also clears it. */
  sprint: clearable(Text),
  due_date: clearable(Time),
  /** The whole set. */
  labels: several(Ref),
  blocked_by: several(Ref),
  relates_to: several(Ref)
})

export const readyFilters = () => ({
  ...reach(),
  mine: optional(Schema.Boolean),
  include_assigned: optional(Schema.Boolean)
})

export const lease = () => ({ lease_seconds: optional(whole(1, maxLeaseSeconds)) })

/** Rituals to attest first, or for a gate to complete, as a note for each name. */
const attesting = () => ({ attest: optional(Schema.Record({ key: Schema.String, value: Text })) })

export const operations = {
  list: read(
    () => ({
      ...reach(),
      /** Looks in every team of the caller's. */
      all_teams: optional(Schema.Boolean),
      status: several(status()),
      priority: several(priority()),
      issue_type: optional(issueType()),
      /** Also `unassigned`, as in `exclude_assignee`. */
      assignee: optional(Ref),
      parent: optional(Ref),
      label: several(Ref),
      /** Also `no_sprint`. With no project or team, an id looks in the sprint's own project. */
      sprint: optional(Ref),
      label_match: optional(Schema.Literal("all", "any")),
      exclude_label: several(Ref),
      exclude_status: several(status()),
      exclude_priority: several(priority()),
      exclude_issue_type: several(issueType()),
      exclude_assignee: several(Ref),
      /** Literal text in the title, description or identifier, in any letter case. */
      search: optional(shortText(200)),
      sort_by: optional(Schema.Literal(...sortKeys)),
      order: optional(Schema.Literal(...sortOrders)),
      /** Adds this to each issue, which the original's server cannot. The statuses are far quicker than whole issues. */
      include: optional(Schema.Literal("sub_issues", "sub_issue_statuses")),
      ...paging()
    }),
    () =>
      pageOf(
        Schema.Struct({
          ...issueFields(),
          sub_issues: optional(Schema.Array(Issue)),
          sub_issue_statuses: optional(Schema.Array(oneOf<Status>()))
        })
      )
  ),
  ready: read(
    () => ({
      ...readyFilters(),
      limit: optional(whole(0))
    }),
    () => pageOf(Issue)
  ),
  /** The issues that someone has in progress, oldest first. */
  held: read(
    () => ({ project: optional(Ref), ...paging() }),
    () => pageOf(Schema.Struct({ ...issueFields(), held_since: Schema.String }))
  ),
  get: read(target, () => Issue),
  show: read(target, () => IssueDetail),
  children: read(
    () => ({ ...target(), ...paging() }),
    () => pageOf(Issue)
  ),
  create: write(
    () => ({ project: optional(Ref), title: shortText(500), ...editable() }),
    () => Schema.Struct({ ...issueFields(), relations_created: optional(Schema.Array(Relation)) })
  ),
  update: write(
    () => ({
      ...target(),
      title: optional(shortText(500)),
      ...editable(),
      ...lease(),
      ...attesting(),
      /** A note with which to attest every pending ritual that a note can satisfy. */
      attest_all: optional(Message),
      add_labels: several(Ref),
      remove_labels: several(Ref),
      comment: optional(Message),
      ...rechecking(),
      ...expecting()
    }),
    () => Issue
  ),
  updateSeveral: write(
    () => ({
      issues: listOf(Ref, 200).pipe(Schema.minItems(1)),
      priority: clearable(priority()),
      estimate: clearable(whole(0, 100)),
      labels: clearable(listOf(Ref)),
      add_labels: clearable(listOf(Ref))
    }),
    () => pageOf(Issue)
  ),
  claim: write(
    () => ({ ...target(), ...lease(), ...attesting() }),
    () => Schema.Struct({ ...issueFields(), renewed: Schema.Boolean })
  ),
  /** Closing or cancelling an issue that already has that status changes nothing. */
  move: write(
    () => ({
      ...target(),
      status: status(),
      ...attesting(),
      ...rechecking()
    }),
    () => Issue
  ),
  shiftPriority: write(
    () => ({ ...target(), step: Schema.Literal(1, -1) }),
    () => Issue
  ),
  markDuplicate: write(
    () => ({ ...target(), original: Ref }),
    () => Issue
  ),
  delete: write(target, () => Schema.Struct({ deleted: Schema.Boolean, id: Schema.String, identifier: Schema.String })),
  revisions: read(
    () => ({ ...target(), ...paging() }),
    () => pageOf(Schema.Struct(revisionFields()))
  ),
  revision: read(
    () => ({ ...target(), version: whole(0) }),
    () => Revision
  )
}

export const alreadyClosed = ({ identifier, status }: Pick<Issue, "identifier" | "status">) =>
  new Refused({ code: "already_closed", message: `${identifier} is already ${status}.` })

export const duplicateComment = (original: Pick<Issue, "identifier">) =>
  `Marked as a duplicate of ${original.identifier}.`
