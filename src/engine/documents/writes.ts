import * as Effect from "effect/Effect"
import type { Document } from "../../schemas/chaotic/documents.js"
import { Refused } from "../../schemas/chaotic/errors.js"
import { uuid } from "../../schemas/uuid.js"
import { asReference } from "../access.js"
import { recordDocumentEvent } from "../events/record.js"
import { resolveLabels } from "../labels/labels.js"
import { insert, nextNumber, update } from "../rows.js"
import { loadSprint } from "../sprints/sprints.js"
import type { InputTo, Tx } from "../Tx.js"
import { resolveTeamId } from "../teams/teams.js"
import { requireUnchanged } from "../unchanged.js"
import { documentCounter, loadDocument, resolveDocument } from "./lookup.js"
import { chosenProjectId, projectIdIn, sprintIdFor } from "./placement.js"

const keepRevision = (tx: Tx, { id, title, content }: Document) =>
  tx.sql`
    insert into document_revisions (id, document_id, version, author_id, created_at, title, content)
    values (${uuid()}, ${id}, (select coalesce(max(version), 0) + 1 from document_revisions where document_id = ${id}),
      ${tx.caller.id}, ${tx.now}, ${title}, ${content})`

export const createDocument = Effect.fnUntraced(function* (tx: Tx, input: InputTo<"documents", "create">) {
  const { title, content, icon } = input
  const team_id = yield* resolveTeamId(tx, input.team)
  const isGlobal = input.is_global === true || input.project === null
  const project_id = yield* chosenProjectId(tx, team_id, input.project ?? undefined, isGlobal)
  // A script that stands in for the store's owner has an account, and is spared this as a person is.
  if (tx.caller.personId === undefined && !icon) {
    const message = "An agent must give its document an icon."
    return yield* new Refused({ code: "icon_required", message, hint: "Pass an emoji, as in: --icon 📝" })
  }
  const sprint_id = yield* sprintIdFor(tx, team_id, project_id, input.sprint)
  const id = uuid()
  const number = yield* nextNumber(tx, team_id, documentCounter)
  const origin = { author_id: tx.caller.id, created_at: tx.now, updated_at: tx.now }
  yield* insert(tx, "documents", { id, team_id, number, project_id, sprint_id, title, content, icon, ...origin })
  const document = yield* loadDocument(tx, id)
  yield* keepRevision(tx, document)
  yield* recordDocumentEvent(tx, document, { activity_type: "doc_created" })
  return document
})

export const updateDocument = Effect.fnUntraced(function* (tx: Tx, input: InputTo<"documents", "update">) {
  const { document: ref, add_labels, remove_labels, expected, ...fields } = input
  const before = yield* resolveDocument(tx, ref)
  yield* requireUnchanged("the document", before, expected)
  const { id, team_id } = before
  for (const label of yield* resolveLabels(tx, team_id, add_labels)) {
    yield* tx.sql`insert into document_labels (document_id, label_id) values (${id}, ${label.id}) on conflict do nothing`
  }
  for (const label of yield* resolveLabels(tx, team_id, remove_labels)) {
    yield* tx.sql`delete from document_labels where document_id = ${id} and label_id = ${label.id}`
  }
  // Labels are not part of the document's own history.
  if (Object.values(fields).every((value) => value === undefined)) return yield* loadDocument(tx, id)

  const { project, sprint, ...text } = fields
  const project_id =
    project === undefined ? before.project_id : project && (yield* asReference(projectIdIn(tx, team_id, project)))
  const isStranded =
    project_id !== null &&
    before.sprint_id !== null &&
    (yield* loadSprint(tx, before.sprint_id)).project_id !== project_id
  const sprint_id = isStranded && sprint === undefined ? null : yield* sprintIdFor(tx, team_id, project_id, sprint)
  yield* update(tx, "documents", id, { ...text, project_id, sprint_id, updated_at: tx.now })
  const after = yield* loadDocument(tx, id)
  if (after.title !== before.title || (after.content ?? "") !== (before.content ?? "")) yield* keepRevision(tx, after)
  yield* recordDocumentEvent(tx, after, { activity_type: "doc_updated" })
  return after
})
