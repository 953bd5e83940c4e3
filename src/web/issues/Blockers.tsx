import { Link } from "wouter-preact"
import type { IssueDetail } from "../../schemas/chaotic/issues.js"
import { issuePath } from "../../schemas/chaotic/pages.js"
import { Panel } from "../ui/Page.js"
import { useBlockerGraph } from "./blockerGraph.js"
import { inColumns } from "./graphLayout.js"
import { Mark } from "./marks.js"

const box = { width: 170, height: 52 }
const gap = { x: 44, y: 12 }

/** What blocks the issue, what blocks those in turn, and what it blocks. Each arrow leads to the work that must wait. */
export const Blockers = ({ issue }: { readonly issue: IssueDetail }) => {
  const { nodes, edges, isCut } = useBlockerGraph(issue)
  if (edges.length === 0) return null

  const columns = inColumns(nodes, edges)
  const tallest = Math.max(...columns.map(({ length }) => length))
  const placed = columns.flatMap((column, across) =>
    column.map((node, down) => ({
      ...node,
      left: across * (box.width + gap.x),
      top: (down + (tallest - column.length) / 2) * (box.height + gap.y)
    }))
  )
  const size = { width: columns.length * (box.width + gap.x) - gap.x, height: tallest * (box.height + gap.y) - gap.y }
  const arrows = edges.flatMap((edge) => {
    const [from, to] = [edge.from, edge.to].map((id) => placed.find((node) => node.id === id))
    if (!from || !to) return []
    const [x1, y1, x2, y2] = [from.left + box.width, from.top + box.height / 2, to.left - 6, to.top + box.height / 2]
    const bend = (x1 + x2) / 2
    return [
      {
        says: `${from.identifier} blocks ${to.identifier}`,
        path: `M${x1} ${y1}C${bend} ${y1} ${bend} ${y2} ${x2} ${y2}`
      }
    ]
  })

  return (
    <Panel title="Blockers">
      <div class="blockers padded">
        <div style={size}>
          <svg {...size} role="img" aria-label={arrows.map(({ says }) => says).join("; ")}>
            <marker id="arrowhead" markerWidth="6" markerHeight="6" refY="3" markerUnits="userSpaceOnUse">
              <path d="M0 0l6 3-6 3z" />
            </marker>
            {arrows.map(({ says, path }) => (
              <path key={says} class="edge" d={path} marker-end="url(#arrowhead)" />
            ))}
          </svg>
          {placed.map(({ id, identifier, title, status, left, top }) => (
            <Link
              key={id}
              class="node"
              href={issuePath(identifier)}
              title={title}
              aria-current={id === issue.id ? "page" : undefined}
              style={{ left, top, ...box }}
            >
              <span class="row">
                <Mark of={status} />
                <span class="identifier">{identifier}</span>
              </span>
              <bdi>{title}</bdi>
            </Link>
          ))}
        </div>
      </div>
      {isCut && <p class="quiet padded">There are more blockers than this picture can hold.</p>}
    </Panel>
  )
}
