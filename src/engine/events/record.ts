import { uuid } from "../../schemas/uuid.js"
import type { IssueRow } from "../issues/lookup.js"
import { insert } from "../rows.js"
import type { Db } from "../Tx.js"

export interface Happening {
  readonly activity_type: string
  readonly field_name?: string
  readonly old_value?: string | null
  readonly new_value?: string | null
}

/** What the log keeps of an issue, so that its events still make sense once it is gone. */
export type Subject = Pick<IssueRow, "id" | "team_id" | "project_id" | "sprint_id" | "identifier" | "title">

/** Appends to the log, in the transaction of the write that it describes. */
export const recordIssueEvent = (db: Db, userId: string | null, issue: Subject, happening: Happening) =>
  insert(db, "events", {
    id: uuid(),
    created_at: db.now,
    user_id: userId,
    team_id: issue.team_id,
    project_id: issue.project_id,
    sprint_id: issue.sprint_id,
    issue_id: issue.id,
    issue_identifier: issue.identifier,
    issue_title: issue.title,
    ...happening
  })
