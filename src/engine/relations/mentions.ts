import * as Effect from "effect/Effect"
import { uuid } from "../../schemas/uuid.js"
import { withinReach } from "../access.js"
import type { IssueRow } from "../issues/lookup.js"
import { outsideCode } from "../prose.js"
import { among, insert, limitTo } from "../rows.js"
import type { Tx } from "../Tx.js"

const maxMentions = 50

/** Relates the issue to each other one that the text names and that it has no link with yet. */
export const linkMentionedIssues = Effect.fnUntraced(function* (tx: Tx, issue: IssueRow, text: string) {
  const words = outsideCode(text).match(/\b[a-z0-9]{2,10}-\d+\b/gi) ?? []
  const identifiers = new Set(words.map((word) => word.toUpperCase()))
  if (identifiers.size === 0) return
  const unlinked = yield* tx.sql<{ id: string }>`
    select i.id from issues i
    where ${among(tx, "i.identifier", identifiers)} and i.id <> ${issue.id} and ${withinReach(tx, "i", issue.team_id)}
      and not exists (select 1 from relations where issue_id = ${issue.id} and related_issue_id = i.id)
      and not exists (select 1 from relations where issue_id = i.id and related_issue_id = ${issue.id})
    ${limitTo(tx.sql, maxMentions)}`
  for (const { id } of unlinked) {
    const link = {
      id: uuid(),
      issue_id: issue.id,
      related_issue_id: id,
      relation_type: "relates_to",
      created_at: tx.now
    }
    yield* insert(tx, "relations", link)
  }
})
