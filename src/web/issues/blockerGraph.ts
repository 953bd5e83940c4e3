import type { Tree } from "../../schemas/chaotic/insight.js"
import type { IssueDetail } from "../../schemas/chaotic/issues.js"

export type Node = Omit<Tree["issues"][number], "children">

const maxEachWay = 20

/** The issue, what it waits for however indirectly, and what waits for it directly. The nearest come first. */
export const blockerGraph = (issue: IssueDetail, tree: Tree) => {
  const known = new Map(tree.issues.map((node) => [node.identifier, node]))
  const reached = new Set([issue.identifier])
  for (const name of reached) for (const blocker of known.get(name)?.blocked_by ?? []) reached.add(blocker)
  const upstream = [...reached].flatMap((name) => known.get(name) ?? [])

  const downstream = issue.relations
    .filter(({ relation_type }) => relation_type === "blocks")
    .map(
      (link): Node => ({
        identifier: link.related_issue_identifier ?? link.related_issue_id,
        title: link.related_issue_title,
        status: link.related_issue_status ?? "",
        blocked_by: [issue.identifier]
      })
    )
  return {
    nodes: [upstream, downstream].flatMap((nodes): ReadonlyArray<Node> => nodes.slice(0, maxEachWay)),
    isCut: tree.more || Math.max(upstream.length, downstream.length) > maxEachWay
  }
}

/** Puts each node as far right as it can stand while left of all that it blocks. Blockers never form a cycle. */
export const inColumns = (nodes: ReadonlyArray<Node>) => {
  const depths = new Map<Node, number>()
  const depthOf = (node: Node): number => {
    const blocked = nodes.filter(({ blocked_by }) => blocked_by.includes(node.identifier))
    const depth = depths.get(node) ?? Math.max(-1, ...blocked.map(depthOf)) + 1
    depths.set(node, depth)
    return depth
  }
  const columns: Array<Array<Node>> = []
  for (const node of nodes) columns[depthOf(node)] = [...(columns[depthOf(node)] ?? []), node]
  return columns.reverse()
}
