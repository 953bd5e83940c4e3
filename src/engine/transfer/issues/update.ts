import * as Effect from "effect/Effect"
import { fold } from "../../../schemas/chaotic/names.js"
import type { SourceIssue } from "../../../schemas/chaotic/transfer.js"
import { recordIssueEvent } from "../../events/record.js"
import { recordRevision } from "../../issues/description.js"
import { type Column, recordChange } from "../../issues/edit.js"
import { planLabels, recordLabels, writeLabels } from "../../issues/labelling.js"
import { type IssueRow, loadIssue } from "../../issues/lookup.js"
import { indexForSearch } from "../../issues/search.js"
import { followStatus } from "../../issues/transitions.js"
import { among, insert, update } from "../../rows.js"
import type { Cell } from "../bulk.js"
import { decide, fingerprint } from "../merge.js"
import { type Baseline, baselineOf, followedColumns, type KeyedComment, keyedComments, withHold } from "./baseline.js"
import { commentRow, type IssueImport } from "./context.js"
import type { Placed } from "./create.js"

const mergeColumns = ({ people }: IssueImport, issue: SourceIssue, here: IssueRow, base: Baseline) => {
  const changes: Partial<Record<Column, Cell>> = {}
  const conflicts: Array<string> = []
  const settle = (column: Column, verdict: ReturnType<typeof decide>, value: () => Cell) => {
    // A claim is an edit too, even when it left the field as the source had it.
    const isHeld = here.lease_expires_at !== null && (column === "status" || column === "assignee_id")
    if (verdict === "take" && !isHeld) changes[column] = value()
    else if (verdict !== "leave") conflicts.push(column.replace(/_id$/, ""))
  }
  for (const [column, value] of Object.entries(followedColumns(issue, base)) as Array<[Column, Cell | undefined]>) {
    if (value === undefined) continue
    settle(column, decide(fingerprint(value), fingerprint(here[column]), base.columns[column] ?? null), () => value)
  }
  const { assignee } = issue
  if (assignee !== undefined) {
    const ours = [assignee, base.assignee].find((handle) => handle && people.is(here.assignee_id, handle))
    const verdict = decide(assignee, ours ?? here.assignee_id, base.assignee ?? null)
    settle("assignee_id", verdict, () => assignee && people.idOf(assignee))
  }
  return { changes, conflicts }
}

/** Adds and takes away only what the source has since the last import. */
const labelChanges = (context: IssueImport, { labels }: SourceIssue, { labels: before = [] }: Baseline) => {
  const onlyIn = (these: ReadonlyArray<string>, those: ReadonlyArray<string>) => {
    const others = new Set(those.map(fold))
    return these.filter((name) => !others.has(fold(name))).map(context.labelId)
  }
  return labels ? { add_labels: onlyIn(labels, before), remove_labels: onlyIn(before, labels) } : {}
}

const mergeComment = Effect.fnUntraced(function* (
  context: IssueImport,
  issue: IssueRow,
  comment: KeyedComment,
  base: Cell | undefined
) {
  const { tx } = context
  const theirs = fingerprint(comment.content)
  if (theirs === base) return "leave"
  const row = commentRow(context, issue.id, comment)
  if (base === undefined) {
    yield* context.saveNames
    yield* insert(tx, "comments", row)
    const happening = { activity_type: "commented", field_name: "comment", new_value: row.content }
    return yield* Effect.as(recordIssueEvent(tx, row.author_id, issue, happening), "take" as const)
  }
  const thatOne = tx.sql`issue_id = ${issue.id} and id = ${row.id}`
  const [here] = yield* tx.sql<{ content: string }>`select content from comments where ${thatOne}`
  const verdict = decide(theirs, fingerprint(here?.content), base)
  if (verdict === "take") {
    yield* tx.sql`update comments set content = ${row.content}, updated_at = ${tx.now} where ${thatOne}`
  }
  return verdict
})

/** Takes what changed at the source and not here, past every gate. Succeeds with whether there was any. */
const updateIssue = Effect.fnUntraced(function* (context: IssueImport, issue: SourceIssue, id: string, base: Baseline) {
  const { tx } = context
  const before = yield* loadIssue(tx, id)
  const { changes, conflicts } = mergeColumns(context, issue, before, base)
  const asked = labelChanges(context, issue, base)
  yield* context.saveNames
  const labels = yield* planLabels(tx, before, asked)
  const changed = Object.keys(changes) as Array<Column>
  const isEdited = changed.length + labels.added.length + labels.removed.length > 0

  if (isEdited) {
    const completed_at = changes.status && (changes.status === "done" ? (issue.completed_at ?? tx.now) : null)
    yield* update(tx, "issues", before.id, { ...changes, completed_at, updated_at: tx.now })
    yield* writeLabels(tx, before.id, labels)
    const after = yield* loadIssue(tx, before.id)
    if ("title" in changes || "description" in changes) yield* indexForSearch(tx, after)
    if ("description" in changes) yield* recordRevision(tx, after)
    for (const column of changed) yield* recordChange(tx, before, after, column)
    yield* recordLabels(tx, after, labels)
    if (changes.status) yield* followStatus(tx, before, after)
  }

  const verdicts = yield* Effect.forEach(keyedComments(issue), (comment) =>
    mergeComment(context, before, comment, base.comments[comment.key])
  )
  if (verdicts.includes("conflict")) conflicts.push("a comment")
  if (conflicts.length > 0) context.remarks.conflict(issue, conflicts)
  return isEdited || verdicts.includes("take")
})

/** Succeeds with the ids of the issues that changed. */
export const updateIssues = Effect.fnUntraced(function* (context: IssueImport, batch: ReadonlyArray<Placed>) {
  const { tx, project, source } = context
  const fromSource = tx.sql`project_id = ${project.id} and source = ${source}`
  const sourceIds = batch.map(({ sourceId }) => sourceId)
  const rows = yield* tx.sql<{ issue_id: string; baseline: string }>`
    select issue_id, baseline from imported_issues where ${fromSource} and ${among(tx, "source_id", sourceIds)}`
  const baselines = new Map(rows.map(({ issue_id, baseline }) => [issue_id, baseline]))

  const updated: Array<string> = []
  for (const { issue: inFile, sourceId, place } of batch) {
    const stored = baselines.get(place.issueId) ?? "{}"
    const base: Baseline = { columns: {}, comments: {}, ...JSON.parse(stored) }
    const issue = withHold(inFile, base)
    const baseline = JSON.stringify(baselineOf(issue, keyedComments(issue), base))
    if (baseline === stored) continue
    if (yield* updateIssue(context, issue, place.issueId, base)) updated.push(place.issueId)
    yield* tx.sql`update imported_issues set baseline = ${baseline}
      where ${fromSource} and source_id = ${sourceId} and origin = ${place.origin}`
  }
  return updated
})
