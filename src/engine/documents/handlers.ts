import * as Effect from "effect/Effect"
import type { DocumentRevision } from "../../schemas/chaotic/documents.js"
import { Forbidden, notFound } from "../../schemas/chaotic/errors.js"
import { paged } from "../../schemas/chaotic/fields.js"
import { fold } from "../../schemas/chaotic/names.js"
import { isAdmin, requireAuthor, withinReach } from "../access.js"
import { recordDocumentEvent } from "../events/record.js"
import { presentIssues, resolveIssue, selectIssues } from "../issues/lookup.js"
import { page } from "../rows.js"
import { resolveSprint } from "../sprints/sprints.js"
import type { Handlers, InputTo, Tx } from "../Tx.js"
import { resolveTeamId } from "../teams/teams.js"
import { commentHandlers, documentComments } from "./comments.js"
import { documentsLinkedTo } from "./links.js"
import { documentNames, loadDocuments, resolveDocument } from "./lookup.js"
import { chosenProjectId } from "./placement.js"
import { createDocument, updateDocument } from "./writes.js"

const revisionColumns =
  "id, document_id, version, title, author_id, (select name from users u where u.id = author_id) as author_name, created_at"

const resolveLink = Effect.fnUntraced(function* (tx: Tx, input: InputTo<"documents", "link">) {
  const document = yield* resolveDocument(tx, input.document)
  const issue = yield* resolveIssue(tx, input.issue)
  if (issue.team_id !== document.team_id) {
    return yield* new Forbidden({ code: "other_team", message: `${issue.identifier} belongs to another team.` })
  }
  return { document_id: document.id, issue_id: issue.id }
})

export const handlers: Handlers<"documents"> = {
  create: createDocument,
  update: updateDocument,
  ...commentHandlers,

  list: Effect.fnUntraced(function* (tx, input) {
    const teamId = yield* resolveTeamId(tx, input.team)
    const projectId = yield* chosenProjectId(tx, teamId, input.project, input.all_projects === true)
    const sprint = input.sprint === undefined ? undefined : yield* resolveSprint(tx, input.sprint, input.project)
    const names = yield* documentNames(tx, teamId, [
      ...(projectId ? [tx.sql`d.project_id = ${projectId}`] : []),
      ...(sprint ? [tx.sql`d.sprint_id = ${sprint.id}`] : [])
    ])
    const sought = fold(input.search ?? "")
    const { items, more } = paged(
      names.filter(({ title }) => fold(title).includes(sought)),
      input
    )
    return { items: yield* loadDocuments(tx, items), more }
  }),

  linkedTo: Effect.fnUntraced(function* (tx, input) {
    return paged(yield* loadDocuments(tx, yield* documentsLinkedTo(tx, yield* resolveIssue(tx, input.issue))), {})
  }),

  get: (tx, { document }) => resolveDocument(tx, document),

  show: Effect.fnUntraced(function* (tx, input) {
    const document = yield* resolveDocument(tx, input.document)
    const issues = yield* selectIssues(
      tx,
      tx.sql`where l.document_id = ${document.id} and i.id = l.issue_id and ${withinReach(tx, "i", document.team_id)}
        order by i.updated_at desc, i.seq desc`,
      tx.sql`document_issues l cross join issues i`
    )
    return {
      ...document,
      comments: yield* documentComments.list(tx, document.id),
      linked_issues: yield* presentIssues(tx, issues)
    }
  }),

  delete: Effect.fnUntraced(function* (tx, input) {
    const document = yield* resolveDocument(tx, input.document)
    if (!isAdmin(tx, document.team_id)) yield* requireAuthor(tx, document, "delete that document, unless an admin does")
    yield* tx.sql`delete from documents where id = ${document.id}`
    yield* recordDocumentEvent(tx, document, { activity_type: "doc_deleted" })
    return { deleted: true, id: document.id }
  }),

  revisions: Effect.fnUntraced(function* (tx, input) {
    const { id } = yield* resolveDocument(tx, input.document)
    const query = tx.sql`
      select ${tx.sql.literal(revisionColumns)} from document_revisions where document_id = ${id} order by version desc`
    return yield* page<Omit<DocumentRevision, "content">>(tx, query, input)
  }),

  revision: Effect.fnUntraced(function* (tx, { document, version }) {
    const { id, identifier } = yield* resolveDocument(tx, document)
    const [revision] = yield* tx.sql<DocumentRevision>`
      select ${tx.sql.literal(revisionColumns)}, content from document_revisions where document_id = ${id} and version = ${version}`
    return revision ?? (yield* notFound("revision", String(version), `See: chaotic doc history ${identifier}`))
  }),

  link: Effect.fnUntraced(function* (tx, input) {
    const link = yield* resolveLink(tx, input)
    yield* tx.sql`insert into document_issues ${tx.sql.insert(link)} on conflict do nothing`
    return { message: "Document linked to issue", linked: true, ...link }
  }),

  unlink: Effect.fnUntraced(function* (tx, input) {
    const link = yield* resolveLink(tx, input)
    yield* tx.sql`delete from document_issues where document_id = ${link.document_id} and issue_id = ${link.issue_id}`
    return { unlinked: true, ...link }
  })
}
