import { isClosed } from "../../../schemas/chaotic/enums.js"
import type { Obstacle } from "../../../schemas/chaotic/insight.js"
import { block, bold, dim, line, styled, type View } from "../../../schemas/view.js"
import { call } from "../../../services/chaotic/Tracker.js"
import { command } from "../../kernel/Command.js"
import { Flag } from "../../kernel/Param.js"
import { treeAsMermaid, treeAsText } from "./drawTree.js"
import { identifier } from "./params.js"

const verdict = (obstacles: ReadonlyArray<Obstacle>, yes: string | null, no: string): View =>
  obstacles.length === 0
    ? yes && styled("green", yes)
    : [
        styled("red", no),
        obstacles.map(({ message, hint }) => [block(message, 2), hint?.split("\n").map((step) => dim(`    ${step}`))])
      ]

export const why = command({
  summary: "Name all that keeps an issue from being ready, started or closed",
  example: "chaotic issue why APP-12",
  params: { issue: identifier },
  run: (input) => call("insight.why", input),
  text: (issue) => [
    line(bold(issue.identifier), ` [${issue.status}] ${issue.title}`),
    verdict(issue.not_ready, "It is ready.", "It is not ready:"),
    verdict(issue.cannot_start, null, "You cannot start it yet:"),
    !isClosed(issue.status) && verdict(issue.cannot_close, "Nothing stops you closing it.", "You cannot close it yet:")
  ]
})

export const tree = command({
  summary: "Draw an issue's blockers and children, and theirs in turn",
  example: "chaotic issue tree APP-12 --mermaid",
  params: { issue: identifier, mermaid: Flag.boolean("--mermaid", "Draw it as a Mermaid flowchart") },
  run: ({ issue }) => call("insight.tree", { issue }),
  json: (tree, { mermaid }) => (mermaid ? { ...tree, mermaid: treeAsMermaid(tree).join("\n") } : tree),
  text: (tree, { mermaid }) => (mermaid ? treeAsMermaid(tree) : treeAsText(tree)),
  remark: ({ issues, more }, { mermaid }) =>
    more &&
    dim(`${mermaid ? "%% " : ""}Showing the nearest ${issues.length} issues; more exist. Draw a branch to see them.`)
})
