import { Link } from "wouter-preact"
import type { IssueDetail } from "../../schemas/chaotic/issues.js"
import { issuePath } from "../../schemas/chaotic/pages.js"
import { useRead } from "../tracker/queries.js"
import { Panel } from "../ui/Page.js"
import { blockerGraph, inColumns } from "./blockerGraph.js"
import { Mark } from "./marks.js"

const box = { width: 150, height: 52 }
const gap = { x: 36, y: 12 }
const arrowhead = 6

interface Corner {
  readonly left: number
  readonly top: number
}

const curve = (from: Corner, to: Corner) => {
  const [x1, x2] = [from.left + box.width, to.left - arrowhead]
  const [y1, y2] = [from.top + box.height / 2, to.top + box.height / 2]
  const bend = (x1 + x2) / 2
  return `M${x1} ${y1}C${bend} ${y1} ${bend} ${y2} ${x2} ${y2}`
}

/** What blocks the issue, what blocks those in turn, and what it blocks. Each arrow leads to the work that must wait. */
export const Blockers = ({ issue }: { readonly issue: IssueDetail }) => {
  const isLinked = issue.relations.some(({ relation_type }) => relation_type.startsWith("block"))
  const tree = useRead("insight.tree", isLinked ? { issue: issue.id } : undefined).data
  if (!isLinked || tree === undefined) return null

  const { nodes, isCut } = blockerGraph(issue, tree)
  const columns = inColumns(nodes)
  const tallest = Math.max(...columns.map(({ length }) => length))
  const placed = columns.flatMap((column, across) =>
    column.map((node, down) => ({
      ...node,
      left: across * (box.width + gap.x),
      top: (down + (tallest - column.length) / 2) * (box.height + gap.y)
    }))
  )
  const size = { width: columns.length * (box.width + gap.x) - gap.x, height: tallest * (box.height + gap.y) - gap.y }
  const arrows = placed.flatMap((to) =>
    placed
      .filter(({ identifier }) => to.blocked_by.includes(identifier))
      .map((from) => ({ says: `${from.identifier} blocks ${to.identifier}`, path: curve(from, to) }))
  )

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
          {placed.map(({ identifier, title, status, left, top }) => (
            <Link
              key={identifier}
              class="node"
              href={issuePath(identifier)}
              title={title ?? undefined}
              aria-current={identifier === issue.identifier ? "page" : undefined}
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
      {isCut && <p class="quiet padded">Only the nearest issues are drawn.</p>}
    </Panel>
  )
}
