import * as Schema from "effect/Schema"
import { statuses } from "./enums.js"
import { invalid } from "./errors.js"
import { clearable, NullableString, optional, pageOf, paging, Ref, several, Text, whole } from "./fields.js"
import { read, steps } from "./operation.js"

export const Event = Schema.suspend(() =>
  Schema.Struct({
    id: Schema.String,
    activity_type: Schema.String,
    created_at: Schema.String,
    user_id: NullableString,
    user_name: NullableString,
    user_email: NullableString,
    issue_id: NullableString,
    issue_identifier: NullableString,
    issue_title: NullableString,
    document_id: NullableString,
    document_title: NullableString,
    document_icon: NullableString,
    field_name: NullableString,
    old_value: NullableString,
    new_value: NullableString,
    sprint_name: NullableString,
    /** Given as `since`, it starts a wait just after this event. */
    cursor: Schema.String
  })
)
export type Event = typeof Event.Type

/** The events that have each of these ids. */
export const EventScope = Schema.suspend(() =>
  Schema.Struct({
    team_id: Ref,
    project_id: optional(Ref),
    issue_id: optional(Ref),
    document_id: optional(Ref),
    /** An issue's leaving the sprint is one of its events too. */
    sprint_id: optional(Ref),
    /** With an issue, that issue's intents are included, since they name no ritual. */
    ritual_id: optional(Ref),
    /** Only the events of issues, of documents, or of rituals and intents. */
    only: optional(Schema.Literal("issue", "document", "ritual"))
  })
)
export type EventScope = typeof EventScope.Type

/** Narrows a scope to the events that match every part. A null assignee is nobody. */
export const EventFilter = Schema.suspend(() =>
  Schema.Struct({
    status: several(Ref),
    assignee_id: clearable(Ref),
    author_id: optional(Ref),
    sprint_id: optional(Ref),
    label_ids: several(Ref)
  })
)
export type EventFilter = typeof EventFilter.Type

export const badCursor = () => invalid([{ loc: ["cursor"], msg: "is not a cursor of this tracker" }])

/** Whether an event is the deletion of what a scope is about, or of the project that holds it. */
export const endsScope = (scope: EventScope, { activity_type, issue_id, document_id }: Event) =>
  (activity_type === "deleted" && issue_id === scope.issue_id) ||
  (activity_type === "doc_deleted" && document_id === scope.document_id) ||
  (activity_type === "ritual_deleted" && scope.ritual_id !== undefined) ||
  (activity_type === "project_deleted" && scope.project_id !== undefined)

/** The part of a project's events that each kind of target stands for. */
export const partOfProject = { issues: "issue", rituals: "ritual", project: undefined } as const

export const maxWaitMillis = 25_000

const targetFields = () => ({
  /** The cursor to start after. Without it, the wait starts now. */
  since: optional(Text),
  /** The words of `await --type`, so that a tracker which never logs them can refuse the wait. */
  types: several(Ref),
  status: several(Schema.Literal(...statuses)),
  assignee: optional(Ref),
  author: optional(Ref),
  sprint: optional(Ref),
  label: several(Ref),
  kind: Schema.Literal("issue", "issues", "doc", "docs", "sprint", "ritual", "rituals", "project", "team"),
  /** The issue, document, ritual, sprint, project or team. The last three default to the current one. */
  name: optional(Ref),
  /** Narrows a ritual to one issue. */
  issue: optional(Ref)
})

/** What is waited on. */
export type EventTarget = Schema.Struct.Encoded<ReturnType<typeof targetFields>>

export const operations = {
  /** Newest first, with enum values in upper case, as in the original's feed. */
  list: read(
    () => ({ team: optional(Ref), project: optional(Ref), issue: optional(Ref), ...paging() }),
    () => pageOf(Event)
  ),
  /** Finds a target, and the cursor after which its next event will come. */
  open: read(targetFields, () =>
    Schema.Struct({
      scope: EventScope,
      filter: optional(EventFilter),
      cursor: Schema.String,
      caller_id: Schema.String,
      label: Schema.String
    })
  ),
  /** The events after a cursor, oldest first. With none yet, it waits for one for up to `wait_ms`. */
  next: steps(
    () => ({ scope: EventScope, filter: optional(EventFilter), cursor: Text, wait_ms: whole(0, maxWaitMillis) }),
    () => Schema.Struct({ events: Schema.Array(Event), cursor: Schema.String, more: Schema.Boolean })
  )
}

const enumFields = new Set(["status", "priority", "issue_type"])
const enumEvents = new Set(["status_changed", "priority_changed", "updated", "lease_expired"])

/** The log and `await` hold enum values in lower case; the original's feed has them in upper case. */
export const withEnumCase = (event: Event, to: "toUpperCase" | "toLowerCase"): Event =>
  enumEvents.has(event.activity_type) && enumFields.has(event.field_name ?? "")
    ? { ...event, old_value: event.old_value?.[to]() ?? null, new_value: event.new_value?.[to]() ?? null }
    : event

/** Every key of an event, in the order that they are printed. */
export const blankEvent: Event = {
  id: "",
  activity_type: "",
  created_at: "",
  user_id: null,
  user_name: null,
  user_email: null,
  issue_id: null,
  issue_identifier: null,
  issue_title: null,
  document_id: null,
  document_title: null,
  document_icon: null,
  field_name: null,
  old_value: null,
  new_value: null,
  sprint_name: null,
  cursor: ""
}
