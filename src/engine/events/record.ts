import * as Effect from "effect/Effect"
import type { Document } from "../../schemas/chaotic/documents.js"
import { uuid } from "../../schemas/uuid.js"
import type { IssueRow } from "../issues/lookup.js"
import { insert } from "../rows.js"
import type { Db, Tx } from "../Tx.js"

export interface Happening {
  readonly activity_type: string
  readonly field_name?: string
  readonly old_value?: string | null
  readonly new_value?: string | null
  readonly sprint_name?: string
  readonly ritual_id?: string
}

/** What the log keeps of an issue, so that its events still make sense once it is gone. */
export type Subject = Pick<IssueRow, "id" | "team_id" | "project_id" | "sprint_id" | "identifier" | "title">

/** Appends to the log, in the transaction of the write that it describes. */
export const recordEvent = (
  db: Db,
  userId: string | null,
  event: { readonly team_id: string; readonly activity_type: string } & Readonly<
    Record<string, string | null | undefined>
  >
) => insert(db, "events", { id: uuid(), created_at: db.now, user_id: userId, ...event })

/** How the write left its subject, for waiters' filters. */
type State = Readonly<Record<string, string | null>>

const stateOfIssue = ({ sql }: Db, id: string) =>
  sql<State>`
    select status as issue_status, assignee_id as issue_assignee_id,
      (select string_agg(label_id, ' ') from issue_labels where issue_id = issues.id) as label_ids
    from issues where id = ${id}`

const stateOfDocument = ({ sql }: Db, id: string) =>
  sql<State>`select string_agg(label_id, ' ') as label_ids from document_labels where document_id = ${id}`

export const recordIssueEvent = (db: Db, userId: string | null, issue: Subject, happening: Happening) =>
  Effect.flatMap(stateOfIssue(db, issue.id), ([state]) =>
    recordEvent(db, userId, {
      team_id: issue.team_id,
      project_id: issue.project_id,
      sprint_id: issue.sprint_id,
      issue_id: issue.id,
      issue_identifier: issue.identifier,
      issue_title: issue.title,
      ...state,
      ...happening
    })
  )

export const recordDocumentEvent = (
  tx: Tx,
  document: Pick<Document, "id" | "team_id" | "project_id" | "sprint_id" | "title" | "icon">,
  happening: Happening
) =>
  Effect.flatMap(stateOfDocument(tx, document.id), ([state]) =>
    recordEvent(tx, tx.caller.id, {
      team_id: document.team_id,
      project_id: document.project_id,
      sprint_id: document.sprint_id,
      document_id: document.id,
      document_title: document.title,
      document_icon: document.icon,
      ...state,
      ...happening
    })
  )
