import * as Effect from "effect/Effect"
import type { RelationType } from "../../schemas/chaotic/enums.js"
import { Forbidden, Refused } from "../../schemas/chaotic/errors.js"
import { type Relation, selfRelation } from "../../schemas/chaotic/relations.js"
import { uuid } from "../../schemas/uuid.js"
import { canReach } from "../access.js"
import { notice } from "../events/notices.js"
import type { IssueRow } from "../issues/lookup.js"
import { insert } from "../rows.js"
import type { Db, Tx } from "../Tx.js"

/** Outgoing links, then incoming. An issue out of the caller's reach shows as a link, but keeps its title to itself. */
export const relationsOf = Effect.fnUntraced(function* (tx: Tx, issueId: string) {
  const { sql } = tx
  const side = (direction: string, near: string, far: string) => sql`
    select r.id, r.${sql(near)} as issue_id, other.id as related_issue_id, r.relation_type, r.created_at,
      other.identifier as related_issue_identifier, other.title as related_issue_title, other.status as related_issue_status,
      '${sql.literal(direction)}' as direction, other.team_id, other.project_id, r.seq as seq
    from relations r join issues other on other.id = r.${sql(far)} where r.${sql(near)} = ${issueId}`
  const rows = yield* sql<Relation & { team_id: string; project_id: string; seq: number }>`
    ${side("outgoing", "issue_id", "related_issue_id")} union all ${side("incoming", "related_issue_id", "issue_id")}
    order by direction desc, seq`
  return rows.map(
    ({ team_id, project_id, seq: _seq, ...relation }): Relation => ({
      ...relation,
      ...(relation.direction === "incoming" && relation.relation_type === "blocks" && { relation_type: "blocked_by" }),
      ...(!canReach(tx, team_id, project_id) && { related_issue_title: null })
    })
  )
})

/** The identifiers along a shortest chain of `blocks` links from one issue to another, if there is one. */
const blockingChain = Effect.fnUntraced(function* ({ sql }: Db, from: IssueRow, to: IssueRow) {
  // Both ends must already be linked, which spares the walk for each new issue.
  const intoEnd =
    yield* sql`select 1 from relations where related_issue_id = ${to.id} and relation_type = 'blocks' limit 1`
  if (intoEnd.length === 0) return undefined
  const edges = yield* sql<{ blocker: string; blocked: string }>`
    with recursive reached (id) as (
      select id from issues where id = ${from.id}
      union select r.related_issue_id from relations r join reached on r.issue_id = reached.id where r.relation_type = 'blocks')
    select a.identifier as blocker, b.identifier as blocked
    from reached join relations r on r.issue_id = reached.id and r.relation_type = 'blocks'
    join issues a on a.id = r.issue_id join issues b on b.id = r.related_issue_id`
  const blocks = new Map<string, Array<string>>()
  for (const { blocker, blocked } of edges) blocks.get(blocker)?.push(blocked) ?? blocks.set(blocker, [blocked])
  // A map iterates over what is added while it runs, which makes this a breadth-first search.
  const cameFrom = new Map<string, string | undefined>([[from.identifier, undefined]])
  for (const at of cameFrom.keys()) {
    for (const next of blocks.get(at) ?? []) if (!cameFrom.has(next)) cameFrom.set(next, at)
  }
  if (!cameFrom.has(to.identifier)) return undefined
  const chain = []
  for (let at: string | undefined = to.identifier; at !== undefined; at = cameFrom.get(at)) chain.push(at)
  return chain.reverse()
})

const checkLink = Effect.fnUntraced(function* (db: Db, issue: IssueRow, related: IssueRow, type: RelationType) {
  if (issue.id === related.id) return yield* selfRelation(issue)
  if (issue.team_id !== related.team_id) {
    return yield* new Forbidden({ code: "forbidden", message: "Issues of different teams cannot be linked." })
  }
  const chain = type === "blocks" ? yield* blockingChain(db, related, issue) : undefined
  if (chain) {
    const loop = [issue.identifier, ...(chain.length > 20 ? [...chain.slice(0, 10), "…", ...chain.slice(-9)] : chain)]
    const hint = `Remove a link first: chaotic issue unblock ${chain[0]} ${chain[1]}`
    return yield* new Refused({ code: "cycle", message: `That would make a cycle: ${loop.join(" blocks ")}.`, hint })
  }
})

/** Adding a link again changes nothing. A `relates_to` link gives way to one that says more, and never replaces one. */
export const addRelation = Effect.fnUntraced(function* (
  db: Db,
  issue: IssueRow,
  related: IssueRow,
  type: RelationType
) {
  const { sql } = db
  yield* checkLink(db, issue, related, type)
  const pair = { issue_id: issue.id, related_issue_id: related.id }
  const between = sql`issue_id = ${issue.id} and related_issue_id = ${related.id}`
  if (type !== "relates_to") yield* sql`delete from relations where ${between} and relation_type = 'relates_to'`
  const existing = yield* sql<Pick<Relation, "id" | "relation_type" | "created_at">>`
    select id, relation_type, created_at from relations where ${between}`
  let link = existing.find(({ relation_type }) => type === "relates_to" || relation_type === type)
  if (link === undefined) {
    link = { id: uuid(), relation_type: type, created_at: db.now }
    yield* insert(db, "relations", { ...link, ...pair })
    yield* notice(db, issue, "relation", "created", { source_issue_id: issue.id, target_issue_id: related.id })
  }
  return {
    ...link,
    ...pair,
    related_issue_identifier: related.identifier,
    related_issue_title: related.title,
    related_issue_status: related.status,
    direction: "outgoing"
  } satisfies Relation
})
