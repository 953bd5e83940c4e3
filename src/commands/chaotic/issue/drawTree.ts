import { isClosed } from "../../../schemas/chaotic/enums.js"
import type { Tree } from "../../../schemas/chaotic/insight.js"
import { bold, dim, line, type View } from "../../../schemas/view.js"

const branchesOf = ({ blocked_by, children }: Tree["issues"][number]) => [
  ...blocked_by.map((to) => ({ to, link: "blocked by" })),
  ...children.map((to) => ({ to, link: "child" }))
]

/** An issue that is reached in two ways is opened up only the first time. */
export const treeAsText = ({ issues }: Tree): View => {
  const byName = new Map(issues.map((issue) => [issue.identifier, issue]))
  const drawn = new Set<string>()
  const draw = (identifier: string, lead: string, indent: string): View => {
    const issue = byName.get(identifier)
    if (issue === undefined) return null
    const isRepeat = drawn.has(identifier)
    drawn.add(identifier)
    const name = isClosed(issue.status) ? dim(identifier) : bold(identifier)
    return [
      line(dim(lead), name, ` [${issue.status}] `, isRepeat ? dim("(shown above)") : issue.title),
      !isRepeat &&
        branchesOf(issue).map(({ to, link }, index, all) => {
          const isLast = index === all.length - 1
          return draw(to, `${indent}${isLast ? "└─" : "├─"} ${link} `, indent + (isLast ? "   " : "│  "))
        })
    ]
  }
  return draw(issues[0]?.identifier ?? "", "", "")
}

/** Mermaid reads quotes, backticks, `%%` and HTML inside a label, and `#n;` as the character n. */
const escaped = (text: string) => text.replace(/[^\p{L}\p{M}\p{N} ,.-]/gu, (mark) => `#${mark.codePointAt(0)};`)

export const treeAsMermaid = ({ issues }: Tree) => {
  const nodes = new Map(issues.map(({ identifier }, index) => [identifier, `n${index}`]))
  return [
    "flowchart TD",
    ...issues.map(
      ({ identifier, title, status }) =>
        `  ${nodes.get(identifier)}["${escaped(`${identifier} ${title ?? ""}`)}<br>${escaped(status.replace("_", " "))}"]`
    ),
    ...issues.flatMap(({ identifier, blocked_by, children }) => [
      ...blocked_by.map((blocker) => `  ${nodes.get(blocker)} -->|blocks| ${nodes.get(identifier)}`),
      ...children.map((child) => `  ${nodes.get(identifier)} -.->|child| ${nodes.get(child)}`)
    ])
  ]
}
