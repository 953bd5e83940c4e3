import type { Comment } from "../../../schemas/chaotic/comments.js"
import type { Issue, IssueDetail } from "../../../schemas/chaotic/issues.js"
import type { Relation } from "../../../schemas/chaotic/relations.js"
import { block, bold, dim, fields, line, type Style, styled, table, type View } from "../../../schemas/view.js"
import { done, listing, when } from "../shared.js"

const styles: Readonly<Record<string, Style>> = {
  in_progress: "yellow",
  in_review: "cyan",
  done: "green",
  canceled: "dim",
  urgent: "red",
  high: "yellow"
}

const coloured = (value: string) => (styles[value] ? styled(styles[value], value) : value)
const labelsOf = (issue: Issue) => issue.labels.map(({ name }) => name).join(", ")
const assigneeOf = (issue: Issue) => issue.assignee_name ?? issue.assignee_id

export const issueTable = (issues: ReadonlyArray<Issue>) =>
  table(issues, {
    ID: (issue) => issue.identifier,
    STATUS: (issue) => coloured(issue.status),
    PRIORITY: (issue) => (issue.priority === "no_priority" ? "-" : coloured(issue.priority)),
    TYPE: (issue) => issue.issue_type,
    ...(issues.some(assigneeOf) && { "ASSIGNEE~": assigneeOf }),
    ...(issues.some(labelsOf) && { "LABELS~": labelsOf }),
    "TITLE~": (issue) => issue.title
  })

export const issueListing = (nothing: string) => listing(nothing, issueTable)

export const relationTable = (relations: ReadonlyArray<Relation>) =>
  table(relations, {
    LINK: ({ relation_type, direction }) =>
      relation_type === "duplicates" && direction === "incoming" ? "duplicated_by" : relation_type,
    ISSUE: (relation) => relation.related_issue_identifier,
    STATUS: (relation) => coloured(relation.related_issue_status ?? ""),
    "TITLE~": (relation) => relation.related_issue_title,
    ID: (relation) => relation.id
  })

/** The text for a command that did one thing to an issue. */
export const did = (verb: string) => (issue: Issue) => done(verb, `${issue.identifier}: ${issue.title}`)

export const section = (title: string, isShown: boolean, body: View): View => isShown && ["", bold(title), body]

export const commentsView = (comments: ReadonlyArray<Omit<Comment, "issue_id">>) =>
  section(
    "Comments",
    comments.length > 0,
    comments.map(({ author_name, created_at, id, content }) => [
      line(author_name, dim(` ${when(created_at)} ${id}`)),
      block(content, 2)
    ])
  )

export const issueDetail = (issue: IssueDetail): View => [
  line(bold(issue.identifier), " ", issue.title),
  fields({
    Status: coloured(issue.status),
    Priority: coloured(issue.priority),
    Type: issue.issue_type,
    Estimate: issue.estimate,
    Assignee: assigneeOf(issue),
    "Lease until": when(issue.lease_expires_at),
    Labels: labelsOf(issue),
    Sprint: issue.sprint_name,
    Parent: issue.parent_identifier,
    "Source id": issue.source_id,
    Due: when(issue.due_date),
    Created: `${when(issue.created_at)} by ${issue.creator_name}`
  }),
  issue.description ? ["", block(issue.description, 2)] : null,
  section("Links", issue.relations.length > 0, relationTable(issue.relations)),
  section("Sub-issues", issue.sub_issues.length > 0, issueTable(issue.sub_issues)),
  section(
    "Attestations",
    issue.attestations.length > 0,
    issue.attestations.map(({ ritual_name, attested_by_name, attested_at, approved_at, note }) => [
      line(ritual_name, dim(` by ${attested_by_name} ${when(attested_at)}`), !approved_at && " (awaiting approval)"),
      note ? block(note, 2) : null
    ])
  ),
  section(
    "Documents",
    issue.documents.length > 0,
    table(issue.documents, { ID: ({ id, identifier }) => identifier ?? id, "TITLE~": ({ title }) => title })
  ),
  commentsView(issue.comments)
]
