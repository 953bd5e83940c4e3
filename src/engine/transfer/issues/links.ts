import { randomUUID } from "node:crypto"
import * as Effect from "effect/Effect"
import { fold } from "../../../schemas/chaotic/names.js"
import { type LinkKind, linkKinds } from "../../../schemas/chaotic/transfer.js"
import { insertAll, type Row, setParents } from "../bulk.js"
import { edgeKey, undoLoops } from "../loops.js"
import type { IssueImport } from "./context.js"
import type { Plan } from "./plan.js"
import type { Sighting } from "./survey.js"

type Link = {
  readonly issue_id: string
  readonly kind: LinkKind
  readonly target: string
  /** Null until the link is made. */
  readonly target_issue_id: string | null
  /** The target as this file spells it. */
  readonly named?: string
}

const keyOf = ({ issue_id, kind, target }: Link) => `${issue_id} ${kind} ${target}`

const relationOf = ({ issue_id, kind }: Link, other: string) =>
  kind === "blocked_by"
    ? { issue_id: other, related_issue_id: issue_id, relation_type: "blocks" }
    : { issue_id, related_issue_id: other, relation_type: kind }

/** Forgets a link that the source no longer has, and takes it away if it was made. */
const unlink = Effect.fnUntraced(function* ({ tx: { sql } }: IssueImport, link: Link) {
  const { issue_id, kind, target, target_issue_id } = link
  yield* sql`delete from imported_links where issue_id = ${issue_id} and kind = ${kind} and target = ${target}`
  if (target_issue_id === null) return
  const relation = relationOf(link, target_issue_id)
  yield* kind === "parent"
    ? sql`update issues set parent_id = null where id = ${issue_id} and parent_id = ${target_issue_id}`
    : sql`delete from relations where issue_id = ${relation.issue_id}
        and related_issue_id = ${relation.related_issue_id} and relation_type = ${relation.relation_type}`
})

/** Compares the file's links with the last import's. Succeeds with those still to make, from this file or another. */
const reconcile = Effect.fnUntraced(function* (context: IssueImport, { places }: Plan, changed: Set<string>) {
  const { tx, project, source } = context
  const stored = yield* tx.sql<Link>`
    select l.* from imported_issues s join imported_links l on l.issue_id = s.issue_id
    where s.project_id = ${project.id} and s.source = ${source}`
  const wanted = new Map<string, Link>()
  const described = new Set<string>()
  for (const [{ links }, { issueId, exists }] of places) {
    if (links === undefined || !exists) continue
    described.add(issueId)
    for (const { kind, target } of links) {
      const link = { issue_id: issueId, kind, target: fold(target), target_issue_id: null, named: target }
      wanted.set(keyOf(link), link)
    }
  }
  for (const link of stored) {
    if (described.has(link.issue_id) && !wanted.has(keyOf(link))) {
      yield* unlink(context, link)
      if (link.target_issue_id !== null) changed.add(link.issue_id)
    } else if (link.target_issue_id === null) wanted.set(keyOf(link), wanted.get(keyOf(link)) ?? link)
    else wanted.delete(keyOf(link))
  }
  // Links that say more come first, since `relates_to` gives way to them.
  return [...wanted.values()].sort((a, b) => linkKinds.indexOf(a.kind) - linkKinds.indexOf(b.kind))
})

/** Makes parents and relations follow the source. Succeeds with the ids of the issues whose links changed. */
export const linkIssues = Effect.fnUntraced(function* (context: IssueImport, plan: Plan) {
  const { tx, project, remarks } = context
  const changed = new Set<string>()
  const pending = yield* reconcile(context, plan, changed)
  if (pending.length === 0) return changed

  const sightings = new Map<string, Sighting>()
  for (const [sighting, { issueId }] of plan.places) if (sighting.links?.length) sightings.set(issueId, sighting)
  const children = yield* tx.sql<{ id: string; parent_id: string }>`
    select id, parent_id from issues where parent_id is not null and project_id = ${project.id}`
  const parentsHere = new Map(children.map(({ id, parent_id }) => [id, parent_id]))
  const relationsHere = yield* tx.sql<{ issue_id: string; related_issue_id: string }>`
    select r.issue_id, r.related_issue_id from relations r join issues i on i.id = r.issue_id
    where i.project_id = ${project.id}`
  const joined = new Set(relationsHere.map(({ issue_id, related_issue_id }) => edgeKey(issue_id, related_issue_id)))

  const parents = new Map<string, string>()
  const relations: Array<Row> = []
  const blocks = new Set<string>()

  const make = (link: Link, other: string, sighting: Sighting | undefined) => {
    if (link.kind === "parent") {
      const present = parentsHere.get(link.issue_id)
      if (present !== undefined && present !== other && sighting) remarks.conflict(sighting, ["parent"])
      return present === undefined && parents.set(link.issue_id, other)
    }
    const relation = relationOf(link, other)
    const pair = edgeKey(relation.issue_id, relation.related_issue_id)
    const reverse = edgeKey(relation.related_issue_id, relation.issue_id)
    if (link.kind === "relates_to" && (joined.has(pair) || joined.has(reverse))) return false
    joined.add(pair)
    if (relation.relation_type === "blocks") blocks.add(pair)
    return relations.push({ id: randomUUID(), ...relation, created_at: tx.now })
  }

  const settled = pending.map(({ named, ...link }) => {
    const sighting = sightings.get(link.issue_id)
    const candidates = plan.bySourceId.get(link.target)?.filter(({ exists }) => exists) ?? []
    // An id of GitHub's means the issue in the same repository.
    const other =
      candidates.find(({ origin }) => origin === sighting?.origin) ??
      candidates.find(({ origin }) => context.source !== "github" || !origin || !sighting?.origin)
    if (other === undefined) {
      const message = `Its ${link.kind} link waits for ${named}, which is not among the imported issues.`
      if (sighting) remarks.warn(sighting, "unresolved_link", message)
      return link
    }
    if (other.issueId === link.issue_id) {
      if (sighting) remarks.warn(sighting, "cycle", `Left out its ${link.kind} link to itself.`)
    } else if (make(link, other.issueId, sighting)) changed.add(link.issue_id)
    return { ...link, target_issue_id: other.issueId }
  })

  const onRepeat = "on conflict (issue_id, kind, target) do update set target_issue_id = excluded.target_issue_id"
  yield* insertAll(tx, "imported_links", settled, onRepeat)
  yield* insertAll(tx, "relations", relations, "on conflict do nothing")
  yield* setParents(tx, "issues", "parent_id", parents)
  const added = { blocks, parents: new Set([...parents].map(([child, parent]) => edgeKey(child, parent))) }
  yield* undoLoops(tx, added, remarks, project.team_id)
  return changed
})
