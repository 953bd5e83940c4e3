import * as Effect from "effect/Effect"
import type { Comment } from "../../schemas/chaotic/comments.js"
import { notFound } from "../../schemas/chaotic/errors.js"
import type { Expected } from "../../schemas/chaotic/fields.js"
import { uuid } from "../../schemas/uuid.js"
import { requireAuthor } from "../access.js"
import { type Audience, notice } from "../events/notices.js"
import { insert } from "../rows.js"
import type { Db, Tx } from "../Tx.js"
import { requireUnchanged } from "../unchanged.js"

/** An issue or a document. */
export interface Subject extends Audience {
  readonly id: string
  readonly identifier?: string
}

interface Kind<Column extends string> {
  readonly table: string
  /** The column, and the key of a reply, that names the subject. */
  readonly column: Column
  /** The command that lists a subject's comments. */
  readonly shownBy: string
}

/** The comments on one kind of subject. Whoever calls these has checked that the subject is within reach. */
export const threads = <Column extends string>({ table, column, shownBy }: Kind<Column>) => {
  type Row = Omit<Comment, "issue_id"> & Readonly<Record<Column, string>>

  const on = ({ id }: Subject) => ({ [column]: id }) as Record<Column, string>

  /** Oldest first; or just the one with `commentId`. */
  const list = ({ sql }: Db, subjectId: string, commentId?: string) =>
    sql<Row>`
      select c.id, c.${sql(column)}, c.author_id, u.name as author_name, c.content, c.created_at, c.updated_at
      from ${sql(table)} c join users u on u.id = c.author_id
      where c.${sql(column)} = ${subjectId} ${commentId === undefined ? sql`` : sql`and c.id = ${commentId}`}
      order by c.created_at, c.seq`

  const add = Effect.fnUntraced(function* (tx: Tx, subject: Subject, content: string) {
    const row = { id: uuid(), ...on(subject), author_id: tx.caller.id, content, created_at: tx.now, updated_at: tx.now }
    yield* insert(tx, table, row)
    const comment = { ...row, author_name: tx.caller.name }
    return yield* Effect.as(notice(tx, subject, "comment", "created", comment), comment)
  })

  const resolveOwn = Effect.fnUntraced(function* (tx: Tx, subject: Subject, id: string) {
    const [comment] = yield* list(tx, subject.id, id)
    if (!comment) return yield* notFound("comment", id, `See the ids in: ${shownBy} ${subject.identifier}`)
    return yield* Effect.as(requireAuthor(tx, comment, "change that comment"), comment)
  })

  // Only the subject's column is indexed.
  const exactly = ({ sql }: Db, subject: Subject, id: string) => sql`${sql(column)} = ${subject.id} and id = ${id}`

  const edit = Effect.fnUntraced(function* (
    tx: Tx,
    subject: Subject,
    {
      comment: id,
      content,
      expected
    }: { readonly comment: string; readonly content: string; readonly expected?: Expected }
  ) {
    const { sql, now } = tx
    const comment = yield* resolveOwn(tx, subject, id)
    yield* requireUnchanged("the comment", comment, expected)
    yield* sql`update ${sql(table)} set content = ${content}, updated_at = ${now} where ${exactly(tx, subject, id)}`
    const edited = { ...comment, content, updated_at: now }
    return yield* Effect.as(notice(tx, subject, "comment", "updated", edited), edited)
  })

  const remove = Effect.fnUntraced(function* (tx: Tx, subject: Subject, id: string) {
    yield* resolveOwn(tx, subject, id)
    yield* tx.sql`delete from ${tx.sql(table)} where ${exactly(tx, subject, id)}`
    yield* notice(tx, subject, "comment", "deleted", { id, ...on(subject) })
    return { deleted: true, id, ...on(subject) }
  })

  return { list, add, edit, remove }
}
