import * as Effect from "effect/Effect"
import { isClosed, shiftedPriority } from "../../schemas/chaotic/enums.js"
import { notFound } from "../../schemas/chaotic/errors.js"
import { alreadyClosed, duplicateComment, type IssueDetail, type Revision } from "../../schemas/chaotic/issues.js"
import { addComment, issueComments } from "../comments/comments.js"
import { documentsLinkedTo } from "../documents/links.js"
import { recordIssueEvent } from "../events/record.js"
import { addRelation, relationsOf } from "../relations/relations.js"
import { page } from "../rows.js"
import { loadSprint } from "../sprints/sprints.js"
import type { Handlers, Tx } from "../Tx.js"
import { requireUnchanged } from "../unchanged.js"
import { updateSeveral } from "./batch.js"
import { listChildren } from "./children.js"
import { createIssue } from "./create.js"
import { findRevision, revisionsOf } from "./description.js"
import { type Edit, editIssue } from "./edit.js"
import { listHeld } from "./held.js"
import { holdsLease, respectLease } from "./leases.js"
import { listIssues } from "./list.js"
import { type IssueRow, loadIssue, presentIssue, reloadIssue, resolveIssue } from "./lookup.js"
import { listReady } from "./ready.js"

const edited = (tx: Tx, issue: IssueRow, edit: Edit) =>
  Effect.zipRight(editIssue(tx, issue, edit), reloadIssue(tx, issue.id))

export const handlers: Handlers<"issues"> = {
  list: listIssues,
  ready: listReady,
  held: listHeld,
  create: createIssue,
  updateSeveral,

  get: (tx, { issue }) => Effect.flatMap(resolveIssue(tx, issue), (row) => presentIssue(tx, row)),

  show: Effect.fnUntraced(function* (tx, input) {
    const issue = yield* resolveIssue(tx, input.issue)
    return {
      ...(yield* presentIssue(tx, issue)),
      comments: yield* issueComments.list(tx, issue.id),
      sub_issues: (yield* listChildren(tx, issue.id, {})).items,
      relations: yield* relationsOf(tx, issue.id),
      documents: yield* documentsLinkedTo(tx, issue),
      attestations: yield* tx.sql<IssueDetail["attestations"][number]>`
        select r.name as ritual_name, u.name as attested_by_name, a.attested_at, a.approved_at, a.note
        from attestations a join rituals r on r.id = a.ritual_id join users u on u.id = a.attested_by
        where a.issue_id = ${issue.id} and a.voided_at is null order by a.attested_at, a.seq`,
      sprint_name: issue.sprint_id && (yield* loadSprint(tx, issue.sprint_id)).name,
      parent_identifier: issue.parent_id && (yield* loadIssue(tx, issue.parent_id)).identifier
    }
  }),

  children: (tx, input) => Effect.flatMap(resolveIssue(tx, input.issue), ({ id }) => listChildren(tx, id, input)),

  update: Effect.fnUntraced(function* (tx, { issue: ref, comment, expected, ...edit }) {
    const issue = yield* resolveIssue(tx, ref)
    yield* requireUnchanged(issue.identifier, issue, expected)
    const result = yield* edited(tx, issue, edit)
    if (comment !== undefined) yield* addComment(tx, { ...issue, ...result }, comment)
    return result
  }),

  claim: Effect.fnUntraced(function* (tx, { issue: ref, ...edit }) {
    const issue = yield* resolveIssue(tx, ref)
    const claimed = yield* edited(tx, issue, { ...edit, status: "in_progress", assignee: tx.caller.id })
    return { ...claimed, renewed: holdsLease(tx, issue) }
  }),

  move: Effect.fnUntraced(function* (tx, { issue: ref, ...edit }) {
    const issue = yield* resolveIssue(tx, ref)
    if (isClosed(edit.status) && issue.status === edit.status) return yield* presentIssue(tx, issue)
    return yield* edited(tx, issue, edit)
  }),

  shiftPriority: Effect.fnUntraced(function* (tx, input) {
    const issue = yield* resolveIssue(tx, input.issue)
    const priority = shiftedPriority(issue.priority, input.step)
    return yield* priority === issue.priority ? presentIssue(tx, issue) : edited(tx, issue, { priority })
  }),

  markDuplicate: Effect.fnUntraced(function* (tx, input) {
    const issue = yield* resolveIssue(tx, input.issue)
    const original = yield* resolveIssue(tx, input.original)
    if (isClosed(issue.status)) return yield* alreadyClosed(issue)
    yield* addRelation(tx, issue, original, "duplicates")
    yield* addComment(tx, issue, duplicateComment(original))
    return yield* edited(tx, issue, { status: "canceled" })
  }),

  delete: Effect.fnUntraced(function* (tx, input) {
    const issue = yield* resolveIssue(tx, input.issue)
    yield* respectLease(tx, issue)
    yield* recordIssueEvent(tx, tx.caller.id, issue, { activity_type: "deleted" })
    yield* tx.sql`delete from issues where id = ${issue.id}`
    return { deleted: true, id: issue.id, identifier: issue.identifier }
  }),

  revisions: (tx, input) =>
    Effect.flatMap(resolveIssue(tx, input.issue), ({ id }) =>
      page<Omit<Revision, "description">>(tx, revisionsOf(tx, id), input)
    ),

  revision: Effect.fnUntraced(function* (tx, input) {
    const { id, identifier } = yield* resolveIssue(tx, input.issue)
    const [revision] = yield* findRevision(tx, id, input.version)
    return revision ?? (yield* notFound("revision", String(input.version), `See: chaotic issue history ${identifier}`))
  })
}
