import * as Effect from "effect/Effect"
import type { DocumentComment } from "../../schemas/chaotic/documents.js"
import { notFound } from "../../schemas/chaotic/errors.js"
import { uuid } from "../../schemas/uuid.js"
import { requireAuthor } from "../access.js"
import { notice } from "../events/notices.js"
import { recordDocumentEvent } from "../events/record.js"
import { notifyMentioned } from "../inbox/notify.js"
import { insert, page } from "../rows.js"
import type { Db, Handlers, InputTo, Tx } from "../Tx.js"
import { requireUnchanged } from "../unchanged.js"
import { resolveDocument } from "./lookup.js"

/** Oldest first; or just the one with `commentId`. */
export const commentsOn = ({ sql }: Db, documentId: string, commentId?: string) =>
  sql<DocumentComment>`
    select c.id, c.document_id, c.author_id, u.name as author_name, c.content, c.created_at, c.updated_at
    from document_comments c join users u on u.id = c.author_id
    where c.document_id = ${documentId} ${commentId === undefined ? sql`` : sql`and c.id = ${commentId}`}
    order by c.created_at, c.seq`

const resolveOwnComment = Effect.fnUntraced(function* (tx: Tx, input: InputTo<"documents", "deleteComment">) {
  const document = yield* resolveDocument(tx, input.document)
  const { id, identifier } = document
  const [comment] = yield* commentsOn(tx, id, input.comment)
  if (!comment) return yield* notFound("comment", input.comment, `See the ids in: chaotic doc show ${identifier}`)
  return yield* Effect.as(requireAuthor(tx, comment, "change that comment"), { document, comment })
})

export const commentHandlers: Pick<Handlers<"documents">, "comments" | "comment" | "editComment" | "deleteComment"> = {
  comments: (tx, input) =>
    Effect.flatMap(resolveDocument(tx, input.document), ({ id }) =>
      page<DocumentComment>(tx, commentsOn(tx, id), input)
    ),

  comment: Effect.fnUntraced(function* (tx, { content, ...input }) {
    const document = yield* resolveDocument(tx, input.document)
    const { id: document_id, team_id, project_id } = document
    const row = { id: uuid(), document_id, author_id: tx.caller.id, content, created_at: tx.now, updated_at: tx.now }
    yield* insert(tx, "document_comments", row)
    yield* notifyMentioned(tx, { team_id, project_id, document_id }, document.title, content)
    yield* recordDocumentEvent(tx, document, {
      activity_type: "doc_commented",
      field_name: "comment",
      new_value: content
    })
    const comment = { ...row, author_name: tx.caller.name }
    return yield* Effect.as(notice(tx, document, "comment", "created", comment), comment)
  }),

  editComment: Effect.fnUntraced(function* (tx, { content, ...input }) {
    const { document, comment } = yield* resolveOwnComment(tx, input)
    yield* requireUnchanged("the comment", comment, input.expected)
    yield* tx.sql`
      update document_comments set content = ${content}, updated_at = ${tx.now}
      where document_id = ${comment.document_id} and id = ${comment.id}`
    const edited = { ...comment, content, updated_at: tx.now }
    return yield* Effect.as(notice(tx, document, "comment", "updated", edited), edited)
  }),

  deleteComment: Effect.fnUntraced(function* (tx, input) {
    const { document, comment } = yield* resolveOwnComment(tx, input)
    const { id, document_id } = comment
    yield* tx.sql`delete from document_comments where document_id = ${document_id} and id = ${id}`
    yield* notice(tx, document, "comment", "deleted", { id, document_id })
    return { deleted: true, id, document_id }
  })
}
