import {
  ChevronDown,
  ChevronsUp,
  ChevronUp,
  Circle,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleEllipsis,
  CircleX,
  Equal,
  type LucideIcon
} from "lucide-preact"
import { Link } from "wouter-preact"
import type { Issue } from "../../schemas/chaotic/issues.js"
import { issuePath } from "../../schemas/chaotic/pages.js"
import { counted, label } from "../ui/words.js"

const icons: Readonly<Record<string, LucideIcon>> = {
  backlog: CircleDashed,
  todo: Circle,
  in_progress: CircleDot,
  in_review: CircleEllipsis,
  done: CircleCheck,
  canceled: CircleX,
  urgent: ChevronsUp,
  high: ChevronUp,
  medium: Equal,
  low: ChevronDown
}

/** The icon of a status or a priority. */
export const Mark = ({ of }: { readonly of: string }) => {
  const Icon = icons[of]
  return Icon ? (
    <span class="mark" data-of={of} role="img" aria-label={label(of)} title={label(of)}>
      <Icon size={16} />
    </span>
  ) : null
}

export const Tags = ({ issue }: { readonly issue: Issue }) => (
  <>
    {issue.issue_type !== "task" && <span class="tag">{label(issue.issue_type)}</span>}
    {issue.labels.map(({ id, name, color }) => (
      <span key={id} class="tag dotted" style={{ "--dot": color }}>
        {name}
      </span>
    ))}
    {issue.estimate !== null && <span class="tag">{counted(issue.estimate, "pt")}</span>}
  </>
)

interface Named {
  readonly identifier: string
  readonly title: string | null
  readonly status?: string | null
}

export const IssueLink = ({ identifier, title, status }: Named) => (
  <Link class="issue-link" href={issuePath(identifier)}>
    {status && <Mark of={status} />}
    <span class="identifier">{identifier}</span> <bdi>{title}</bdi>
  </Link>
)
