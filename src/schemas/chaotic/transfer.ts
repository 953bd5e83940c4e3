import * as Either from "effect/Either"
import * as ParseResult from "effect/ParseResult"
import * as Schema from "effect/Schema"
import { issueTypes, priorities, statuses } from "./enums.js"
import { Invalid } from "./errors.js"
import { Message, Name, normalTime, optional, Ref, several, shortText, Text, whole } from "./fields.js"
import { faultsOf } from "./operation.js"

// What the engine imports and exports is JSON lines: a header, then records, then `{"end":true}`. Under a header of the
// scope `project` or `store` the records are rows of our tables. Under `issues` they are another tracker's issues.

export const formatName = "workgate"
export const formatVersion = 1
export const lastLine = '{"end":true}'

export const importPath = "/import"
export const exportPath = "/export"

export const sources = ["beads", "github", "linear", "jira", "backlog", "csv"] as const
export type Source = (typeof sources)[number]

const format = { format: Schema.Literal(formatName), version: Schema.Number }

export const Header = Schema.Union(
  Schema.Struct({ ...format, scope: Schema.Literal("issues"), source: Schema.Literal(...sources) }),
  Schema.Struct({ ...format, scope: Schema.Literal("store") }),
  Schema.Struct({
    ...format,
    scope: Schema.Literal("project"),
    key: Name,
    /** The last numbers given out, which may be those of deleted things. */
    counters: Schema.Struct({ issues: whole(0, 1e9), documents: whole(0, 1e9) })
  })
)
export type Header = typeof Header.Type

export const linkKinds = ["parent", "blocked_by", "blocks", "duplicates", "relates_to"] as const
export type LinkKind = (typeof linkKinds)[number]

export const maxTitleCharacters = 500
export const maxLabelCharacters = 100
export const maxEstimate = 100

/** We have no status that keeps an issue from being ready, so one that its source holds back is assigned to this. */
export const onHold = "On hold <on-hold@imported>"

const StoredTime = Schema.String.pipe(Schema.filter((text) => normalTime(text) === text || "must be a time in UTC"))

/** `Name <address>`, a name or an address. */
const Person = shortText(600)

/** Another tracker's issue in our words. A field that the file does not have is absent, and so is never updated. */
export const SourceIssue = Schema.Struct({
  /** Where it is in the user's file, such as `line 12`. */
  row: Schema.String,
  id: optional(Ref),
  /** Tells apart issues with the same id, such as those of two repositories. */
  origin: optional(Ref),
  title: shortText(maxTitleCharacters),
  description: optional(Text),
  /** Fields that we have no place for, as Markdown that follows the description. */
  extras: optional(Text),
  status: optional(Schema.Literal(...statuses)),
  /** The source's status, such as `blocked`, where that keeps the issue from being ready. */
  held: optional(shortText(maxLabelCharacters)),
  priority: optional(Schema.Literal(...priorities)),
  issue_type: optional(Schema.Literal(...issueTypes)),
  estimate: optional(Schema.NullOr(whole(0, maxEstimate))),
  assignee: optional(Schema.NullOr(Person)),
  creator: optional(Person),
  due_date: optional(Schema.NullOr(StoredTime)),
  created_at: optional(StoredTime),
  updated_at: optional(StoredTime),
  completed_at: optional(StoredTime),
  labels: several(shortText(maxLabelCharacters)),
  comments: optional(
    Schema.Array(Schema.Struct({ author: optional(Person), created_at: optional(StoredTime), content: Message }))
  ),
  links: optional(Schema.Array(Schema.Struct({ kind: Schema.Literal(...linkKinds), target: Ref })))
})
export type SourceIssue = typeof SourceIssue.Type

const Remark = Schema.Struct({
  /** Null when it concerns the whole file. */
  row: Schema.NullOr(Schema.String),
  id: optional(Schema.String),
  code: Schema.String,
  message: Schema.String
})
export type Remark = typeof Remark.Type

const counts = { created: Schema.Number, updated: Schema.Number, unchanged: Schema.Number }

export const ImportReport = Schema.Struct({
  /** These three count issues. */
  ...counts,
  skipped: Schema.Array(Remark),
  warnings: Schema.Array(Remark),
  /** For our own export and the original's database, the same counts for every kind of record. */
  records: optional(Schema.Record({ key: Schema.String, value: Schema.Struct(counts) }))
})
export type ImportReport = typeof ImportReport.Type

/** Stops an import because of what the file holds. */
export const badFile = (row: string | null, fault: string, hint = "Correct the file, then import it again.") =>
  new Invalid({
    code: "bad_file",
    message: `${row === null ? "" : `At ${row}: `}${fault} Nothing was imported.`,
    hint,
    details: { row }
  })

/** The value, or a throw that names the row and the field. */
export const checked = <A, I>(schema: Schema.Schema<A, I>) => {
  const validate = ParseResult.validateEither(schema)
  return (row: string, value: unknown) =>
    Either.getOrThrowWith(validate(value), (issue) => {
      const [fault] = faultsOf(issue)
      return badFile(row, `${fault?.loc.join(".") || "the record"}: ${fault?.msg}.`)
    })
}
