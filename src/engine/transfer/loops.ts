import * as Effect from "effect/Effect"
import { badFile } from "../../schemas/chaotic/transfer.js"
import { maxNesting, tooDeep } from "../../schemas/limits.js"
import { among } from "../rows.js"
import type { Db } from "../Tx.js"
import type { Remarks } from "./merge.js"

interface Edge {
  readonly source: string
  readonly target: string
}

export const edgeKey = (source: string, target: string) => `${source} ${target}`

/** The new edges to drop so that no loop has one. The search keeps its own stack, since a chain can be very long. */
const edgesClosingLoops = (edges: ReadonlyArray<Edge>, added: ReadonlySet<string>) => {
  const outgoing = new Map<string, Array<Edge>>()
  for (const edge of edges) outgoing.get(edge.source)?.push(edge) ?? outgoing.set(edge.source, [edge])
  const isNew = ({ source, target }: Edge) => added.has(edgeKey(source, target))
  const dropped = new Set<Edge>()
  const finished = new Set<string>()
  for (const start of outgoing.keys()) {
    const path: Array<{ readonly node: string; readonly via?: Edge; next: number }> = [{ node: start, next: 0 }]
    const depths = new Map([[start, 0]])
    for (let top = path.at(-1); top !== undefined; top = path.at(-1)) {
      const edge = outgoing.get(top.node)?.[top.next++]
      if (edge === undefined) {
        finished.add(top.node)
        depths.delete(top.node)
        path.pop()
        continue
      }
      if (dropped.has(edge) || finished.has(edge.target)) continue
      const loopStart = depths.get(edge.target)
      if (loopStart === undefined) {
        depths.set(edge.target, path.push({ node: edge.target, via: edge, next: 0 }) - 1)
      } else if (isNew(edge)) {
        dropped.add(edge)
      } else {
        // The search backs out of the loop's last new edge, and reaches what lay beyond it again later.
        const depth = path.findLastIndex(({ via }) => via && isNew(via))
        const via = depth > loopStart ? path[depth]?.via : undefined
        if (via) for (const { node } of dropped.add(via) && path.splice(depth)) depths.delete(node)
      }
    }
  }
  return [...dropped]
}

const isTooDeep = (parents: ReadonlyMap<string, string>, child: string) => {
  let levels = 0
  for (let at: string | undefined = child; at !== undefined && levels <= maxNesting; at = parents.get(at)) levels++
  return levels > maxNesting
}

/** The links that an import made, each as an `edgeKey`: blocker to blocked, and child to parent. */
export interface AddedLinks {
  readonly blocks: ReadonlySet<string>
  readonly parents: ReadonlySet<string>
}

/** Takes back each new link that closes a loop, which would keep its issues from ever being ready. */
export const undoLoops = Effect.fnUntraced(function* (db: Db, added: AddedLinks, remarks: Remarks, teamId?: string) {
  const { sql } = db
  const inTeam = teamId ? sql`i.team_id = ${teamId}` : sql`1 = 1`
  const namesOf = (...ids: ReadonlyArray<string>) =>
    Effect.map(
      sql<{ id: string; name: string }>`
        select id, coalesce(source_id, identifier) as name from issues where ${among(db, "id", ids)}`,
      (rows) => ids.map((id) => rows.find((row) => row.id === id)?.name)
    )
  const warn = Effect.fnUntraced(function* ({ source, target }: Edge, link: string) {
    const [id, other] = yield* namesOf(source, target)
    remarks.warn({ row: null, id }, "cycle", `Left out "${id} ${link} ${other}", which would close a loop.`)
  })

  if (added.blocks.size > 0) {
    const edges = yield* sql<Edge>`
      select r.issue_id as source, r.related_issue_id as target from relations r join issues i on i.id = r.issue_id
      where r.relation_type = 'blocks' and ${inTeam} order by r.seq`
    for (const edge of edgesClosingLoops(edges, added.blocks)) {
      yield* sql`delete from relations
        where issue_id = ${edge.source} and related_issue_id = ${edge.target} and relation_type = 'blocks'`
      yield* warn(edge, "blocks")
    }
  }

  if (added.parents.size === 0) return
  const edges = yield* sql<Edge>`
    select i.id as source, i.parent_id as target from issues i where i.parent_id is not null and ${inTeam} order by i.seq`
  const parents = new Map(edges.map(({ source, target }) => [source, target]))
  for (const edge of edgesClosingLoops(edges, added.parents)) {
    parents.delete(edge.source)
    yield* sql`update issues set parent_id = null where id = ${edge.source}`
    yield* warn(edge, "is a child of")
  }
  const deep = edges.find(({ source }) => isTooDeep(parents, source))
  if (deep) return yield* badFile(null, `${yield* namesOf(deep.source)} ${tooDeep}.`)
})
