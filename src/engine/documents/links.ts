import { withinReach } from "../access.js"
import type { IssueRow } from "../issues/lookup.js"
import type { Tx } from "../Tx.js"

// Parts of a query on `documents d`.
export const documentIdentifier = "'D-' || d.number as identifier"
export const lastUpdatedFirst = "order by d.updated_at desc, d.number desc"

/** The names of the issue's documents that the caller may read. */
export const documentsLinkedTo = (tx: Tx, issue: IssueRow) =>
  tx.sql<{ id: string; identifier: string; title: string }>`
    select d.id, ${tx.sql.literal(documentIdentifier)}, d.title
    from document_issues l cross join documents d
    where l.issue_id = ${issue.id} and d.id = l.document_id and ${withinReach(tx, "d", issue.team_id)}
    ${tx.sql.literal(lastUpdatedFirst)}`
