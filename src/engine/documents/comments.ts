import * as Effect from "effect/Effect"
import type { DocumentComment } from "../../schemas/chaotic/documents.js"
import { threads } from "../comments/thread.js"
import { recordDocumentEvent } from "../events/record.js"
import { notifyMentioned } from "../inbox/notify.js"
import { page } from "../rows.js"
import type { Handlers } from "../Tx.js"
import { resolveDocument } from "./lookup.js"

export const documentComments = threads({
  table: "document_comments",
  column: "document_id",
  shownBy: "chaotic doc show"
})

export const commentHandlers: Pick<Handlers<"documents">, "comments" | "comment" | "editComment" | "deleteComment"> = {
  comments: (tx, input) =>
    Effect.flatMap(resolveDocument(tx, input.document), ({ id }) =>
      page<DocumentComment>(tx, documentComments.list(tx, id), input)
    ),

  comment: Effect.fnUntraced(function* (tx, { content, ...input }) {
    const document = yield* resolveDocument(tx, input.document)
    const { id: document_id, team_id, project_id } = document
    const comment = yield* documentComments.add(tx, document, content)
    yield* notifyMentioned(tx, { team_id, project_id, document_id }, document.title, content)
    yield* recordDocumentEvent(tx, document, {
      activity_type: "doc_commented",
      field_name: "comment",
      new_value: content
    })
    return comment
  }),

  editComment: (tx, input) =>
    Effect.flatMap(resolveDocument(tx, input.document), (document) => documentComments.edit(tx, document, input)),

  deleteComment: (tx, input) =>
    Effect.flatMap(resolveDocument(tx, input.document), (document) =>
      documentComments.remove(tx, document, input.comment)
    )
}
