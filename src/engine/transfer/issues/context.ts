import { randomUUID } from "node:crypto"
import * as Effect from "effect/Effect"
import { fold } from "../../../schemas/chaotic/names.js"
import type { Project } from "../../../schemas/chaotic/projects.js"
import { onHold, type Source, type SourceIssue } from "../../../schemas/chaotic/transfer.js"
import { labelsOf } from "../../labels/labels.js"
import type { Tx } from "../../Tx.js"
import { type Cell, insertAll, type Row } from "../bulk.js"
import { derivedId, fingerprint, type Remarks } from "../merge.js"
import { makePeople } from "../people.js"

/** What every step of one import of another tracker's issues works with. */
export const makeIssueImport = Effect.fnUntraced(function* (
  tx: Tx,
  project: Project,
  source: Source,
  remarks: Remarks
) {
  const people = yield* makePeople(tx, project.team_id)
  const labelIds = new Map((yield* labelsOf(tx, project.team_id)).map(({ id, name }) => [fold(name), id]))
  const newLabels: Array<Row> = []

  const labelId = (name: string) => {
    const known = labelIds.get(fold(name))
    if (known) return known
    const id = randomUUID()
    labelIds.set(fold(name), id)
    newLabels.push({ id, team_id: project.team_id, name, created_at: tx.now })
    return id
  }

  return {
    tx,
    project,
    source,
    remarks,
    people,
    labelId,
    /** Writes the people and labels that have been named for the first time. */
    saveNames: Effect.zipRight(
      people.save,
      Effect.suspend(() => insertAll(tx, "labels", newLabels.splice(0)))
    )
  }
})

export type IssueImport = Effect.Effect.Success<ReturnType<typeof makeIssueImport>>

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

/** A file that has statuses and no assignees still lifts the hold that its earlier version put on an issue. */
export const followedAssignee = ({ assignee, status }: SourceIssue, before: Baseline) =>
  assignee === undefined && status !== undefined && before.assignee === onHold ? null : assignee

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

export const commentRow = ({ tx, people }: IssueImport, issueId: string, comment: KeyedComment) => ({
  id: derivedId(issueId, comment.key),
  issue_id: issueId,
  author_id: people.idOf(comment.author ?? "Unknown"),
  created_at: comment.created_at ?? tx.now,
  updated_at: comment.created_at ?? tx.now,
  content: comment.content
})

/** What the file said of an issue at the last import. */
export interface Baseline {
  readonly columns: Readonly<Record<string, Cell | undefined>>
  /** Whether the description holds the source's own, and not only the fields that we have no place for. */
  readonly hasText?: boolean
  readonly assignee?: string | null
  readonly labels?: ReadonlyArray<string>
  readonly comments: Readonly<Record<string, Cell>>
}

const withFingerprints = (earlier: Baseline["columns"], values: Baseline["columns"]) => {
  const prints = Object.assign({}, earlier) as Record<string, Cell | undefined>
  for (const name in values) if (values[name] !== undefined) prints[name] = fingerprint(values[name])
  return prints
}

export const baselineOf = (issue: SourceIssue, comments: ReadonlyArray<KeyedComment>, before: Baseline): Baseline => {
  // In an ordinary object, each key that was never seen before would make V8 a new class.
  const commentPrints: Record<string, Cell> = Object.assign(Object.create(null), before.comments)
  for (const { key, content } of comments) commentPrints[key] = fingerprint(content)
  const assignee = followedAssignee(issue, before)
  return {
    columns: withFingerprints(before.columns, followedColumns(issue, before)),
    hasText: issue.description === undefined ? before.hasText : issue.description !== "",
    assignee: assignee === undefined ? before.assignee : assignee,
    labels: issue.labels ?? before.labels,
    comments: commentPrints
  }
}
