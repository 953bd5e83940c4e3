import type { IssueDetail } from "../../schemas/chaotic/issues.js"

export const useBlockerGraph = (issue: IssueDetail) => {
  const links = issue.relations.filter(({ relation_type }) => relation_type.startsWith("block"))
  const nodes = links.map((link) => ({
    id: link.related_issue_id,
    identifier: link.related_issue_identifier ?? "",
    title: link.related_issue_title ?? "",
    status: link.related_issue_status ?? ""
  }))
  const edges = links.map(({ relation_type, related_issue_id: other }) =>
    relation_type === "blocks" ? { from: issue.id, to: other } : { from: other, to: issue.id }
  )
  return { nodes: [issue, ...nodes], edges, isCut: false }
}
