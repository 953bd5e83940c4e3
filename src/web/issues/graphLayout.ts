export interface Edge {
  readonly from: string
  readonly to: string
}

/**
 * Puts the nodes of a graph without cycles in columns, so that every edge points to a later column and the nodes that
 * point nowhere stand in the last. Within a column they keep their order.
 */
export const inColumns = <A extends { readonly id: string }>(nodes: ReadonlyArray<A>, edges: ReadonlyArray<Edge>) => {
  const depths = new Map<string, number>()
  const depthOf = (id: string): number => {
    const depth =
      depths.get(id) ?? Math.max(0, ...edges.filter(({ from }) => from === id).map(({ to }) => depthOf(to) + 1))
    depths.set(id, depth)
    return depth
  }
  const columns: Array<Array<A>> = []
  for (const node of nodes) columns[depthOf(node.id)] = [...(columns[depthOf(node.id)] ?? []), node]
  return columns.reverse()
}
