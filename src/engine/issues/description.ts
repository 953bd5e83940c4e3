import * as Effect from "effect/Effect"
import type { Revision } from "../../schemas/chaotic/issues.js"
import { uuid } from "../../schemas/uuid.js"
import { linkMentionedIssues } from "../relations/mentions.js"
import type { Db, Tx } from "../Tx.js"
import type { IssueRow } from "./lookup.js"

export const recordRevision = (tx: Tx, issue: IssueRow) =>
  tx.sql`
    insert into issue_revisions (id, issue_id, version, author_id, created_at, description)
    values (${uuid()}, ${issue.id}, (select coalesce(max(version), 0) + 1 from issue_revisions where issue_id = ${issue.id}),
      ${tx.caller.id}, ${tx.now}, ${issue.description})`

/** Keeps the issue's new description as its next revision, and links the issues that it mentions. */
export const recordDescription = (tx: Tx, issue: IssueRow) =>
  Effect.zipRight(recordRevision(tx, issue), linkMentionedIssues(tx, issue, issue.description ?? ""))

const revisionColumns =
  "id, issue_id, version, author_id, (select name from users u where u.id = author_id) as author_name, created_at"

export const revisionsOf = ({ sql }: Db, issueId: string) =>
  sql`select ${sql.literal(revisionColumns)} from issue_revisions where issue_id = ${issueId} order by version desc`

export const findRevision = ({ sql }: Db, issueId: string, version: number) =>
  sql<Revision>`
    select ${sql.literal(revisionColumns)}, description from issue_revisions where issue_id = ${issueId} and version = ${version}`
