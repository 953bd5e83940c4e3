import * as Graph from "effect/Graph"
import type { Remarks } from "../../../../engine/transfer/merge.js"

// In beads, a blocker also holds back the sub-issues of the issue that it names. Here it holds only that issue, so the
// sub-issues get links of their own.

/** An open issue, with the ids that it names. */
export interface Waiter {
  readonly row: string
  readonly parents: ReadonlyArray<string>
  readonly blockers: ReadonlyArray<string>
}

/** Blockers times sub-issues can be far more than the file holds. */
const maxInheritedLinks = 250_000

/** A number for each issue, which it shares with those that both wait on it and are waited on by it. */
const loopsOf = (open: ReadonlyMap<string, Waiter>) => {
  const nodes = new Map<string, Graph.NodeIndex>()
  const graph = Graph.directed<string, null>((draft) => {
    for (const id of open.keys()) nodes.set(id, Graph.addNode(draft, id))
    for (const [id, { parents, blockers }] of open) {
      for (const other of [...parents, ...blockers]) {
        const [from, to] = [nodes.get(id), nodes.get(other)]
        if (from !== undefined && to !== undefined) Graph.addEdge(draft, from, to, null)
      }
    }
  })
  const loops = new Map(
    Graph.stronglyConnectedComponents(graph).flatMap((members, loop) => members.map((node) => [node, loop] as const))
  )
  return (id: string) => loops.get(nodes.get(id) ?? -1)
}

/**
 * The open blockers that each of the open issues gets from those above it. One that itself waits on the issue that it
 * blocks, as a sub-issue that blocks its parent does, is not handed down, so no new link closes a loop.
 */
export const inheritedBlockers = (open: ReadonlyMap<string, Waiter>, remarks: Remarks) => {
  const children = new Map<string, Array<string>>()
  for (const [id, { parents }] of open) {
    for (const parent of parents) children.get(parent)?.push(id) ?? children.set(parent, [id])
  }
  const inherited = new Map<string, Set<string>>()
  let loopOf: ReturnType<typeof loopsOf> | undefined
  let count = 0
  for (const [id, { row, blockers }] of open) {
    if (!children.has(id) || !blockers.some((blocker) => open.has(blocker))) continue
    loopOf ??= loopsOf(open)
    for (const blocker of blockers) {
      if (!open.has(blocker) || loopOf(blocker) === loopOf(id)) continue
      // A set iterates over what is added while it runs.
      const below = new Set(children.get(id))
      for (const at of below) for (const child of children.get(at) ?? []) below.add(child)
      count += below.size
      if (count > maxInheritedLinks) {
        const message = `Sub-issues would get over ${maxInheritedLinks} links to their parents' blockers. From here on they do not, so some that beads holds back are ready.`
        remarks.warn({ row, id }, "too_many_links", message)
        return inherited
      }
      for (const at of below) inherited.set(at, (inherited.get(at) ?? new Set<string>()).add(blocker))
    }
  }
  return inherited
}
