import * as Arr from "effect/Array"
import * as Schema from "effect/Schema"
import { onHold, type SourceIssue } from "../../../schemas/chaotic/transfer.js"
import type { Cell } from "../bulk.js"
import { fingerprint } from "../merge.js"

// What the file said of an issue at the last import, by which the next tells a change there from an edit here.

const Prints = Schema.Record({
  key: Schema.String,
  value: Schema.NullishOr(Schema.Union(Schema.String, Schema.Number))
})

export const Baseline = Schema.Struct({
  columns: Prints,
  /** Whether the description holds the source's own, and not only the fields that we have no place for. */
  hasText: Schema.optional(Schema.Boolean),
  held: Schema.optional(Schema.String),
  assignee: Schema.optional(Schema.NullOr(Schema.String)),
  labels: Schema.optional(Schema.Array(Schema.String)),
  comments: Prints
})
export type Baseline = typeof Baseline.Type

export const descriptionOf = ({ description, extras }: SourceIssue) =>
  [description, extras].filter(Boolean).join("\n\n") || null

/** The columns that follow the source, where the file has them. Other fields alone never replace an earlier text. */
export const followedColumns = (issue: SourceIssue, { hasText }: Baseline) => ({
  title: issue.title,
  description: issue.description !== undefined || (issue.extras && !hasText) ? descriptionOf(issue) : undefined,
  status: issue.status,
  priority: issue.priority,
  issue_type: issue.issue_type,
  estimate: issue.estimate,
  due_date: issue.due_date
})

/**
 * The issue with its hold spelled out: a label, and an assignee if it has none. What the file has no column for stays
 * as the last import had it, so that putting a hold on or lifting it changes nothing else.
 */
export const withHold = (
  issue: SourceIssue,
  before: Pick<Baseline, "held" | "assignee" | "labels"> = {}
): SourceIssue => {
  const held = issue.status === undefined ? before.held : issue.held
  if (held === undefined && before.held === undefined) return issue
  const { assignee = before.assignee === onHold ? null : before.assignee } = issue
  const { labels = before.labels?.filter((label) => label !== before.held) ?? [] } = issue
  return held === undefined
    ? { ...issue, assignee, labels }
    : { ...issue, held, assignee: assignee ?? onHold, labels: Arr.union(labels, [held]) }
}

/** Not every source gives a comment an id that lasts, so one is known by its time and author. */
export const keyedComments = ({ comments = [] }: SourceIssue) => {
  const counts = new Map<string, number>()
  return comments.map(({ author, created_at, content }) => {
    const name = `${created_at ?? ""} ${author ?? ""}`
    counts.set(name, (counts.get(name) ?? 0) + 1)
    return { author, created_at, content, key: `${name} ${counts.get(name)}` }
  })
}

export type KeyedComment = ReturnType<typeof keyedComments>[number]

const withFingerprints = (earlier: Baseline["columns"], values: Baseline["columns"]) => {
  const prints = Object.assign({}, earlier) as Record<string, Cell | undefined>
  for (const name in values) if (values[name] !== undefined) prints[name] = fingerprint(values[name])
  return prints
}

export const baselineOf = (issue: SourceIssue, comments: ReadonlyArray<KeyedComment>, before: Baseline): Baseline => {
  // In an ordinary object, each key that was never seen before would make V8 a new class.
  const commentPrints: Record<string, Cell> = Object.assign(Object.create(null), before.comments)
  for (const { key, content } of comments) commentPrints[key] = fingerprint(content)
  return {
    columns: withFingerprints(before.columns, followedColumns(issue, before)),
    hasText: issue.description === undefined ? before.hasText : issue.description !== "",
    held: issue.held,
    assignee: issue.assignee === undefined ? before.assignee : issue.assignee,
    labels: issue.labels ?? before.labels,
    comments: commentPrints
  }
}
