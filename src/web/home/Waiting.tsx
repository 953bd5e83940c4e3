import { CheckCheck } from "lucide-preact"
import { Link } from "wouter-preact"
import type { WaitingIssue } from "../../schemas/chaotic/attestations.js"
import { commitOf } from "../../schemas/chaotic/gateErrors.js"
import type { InboxEntry } from "../../schemas/chaotic/inbox.js"
import { documentPath, issuePath, pagePatterns } from "../../schemas/chaotic/pages.js"
import { Decision } from "../gates/Decision.js"
import { RitualRow, Said } from "../gates/RitualRow.js"
import { Runs } from "../gates/Runs.js"
import { IssueLink } from "../issues/marks.js"
import { usePlace } from "../tracker/place.js"
import { useRead, useWrite } from "../tracker/queries.js"
import { ActionButton } from "../ui/Notices.js"
import { Panel } from "../ui/Page.js"
import { useGrowingList } from "../ui/Rows.js"
import { Empty, Loaded } from "../ui/states.js"
import { Ago } from "../ui/Time.js"
import { Who } from "../ui/Who.js"
import { label } from "../ui/words.js"

interface RequestProps {
  readonly issue: WaitingIssue
  readonly request: WaitingIssue["pending_approvals"][number]
}

const Request = ({ issue, request }: RequestProps) => {
  const ritual = useRead("rituals.list", {}).data?.items.find(({ id }) => id === request.ritual_id)
  return (
    <li class="request">
      <IssueLink {...issue} />
      <p>
        <span class="tag warn">
          {label(request.approval_mode)}: {request.ritual_name}
        </span>{" "}
        <span class="quiet typed">{request.ritual_prompt}</span>
      </p>
      <Said
        name={request.requested_by_name}
        did={request.limbo_type ? `asked to ${request.limbo_type} it` : "attested"}
        time={request.requested_at}
        note={request.attestation_note}
      />
      {issue.passed_checks
        ?.filter(({ ritual_id }) => ritual_id !== request.ritual_id)
        .map((pass) => (
          <p key={pass.ritual_id} class="quiet">
            {pass.ritual_name} passed on {commitOf(pass)}
          </p>
        ))}
      {ritual?.run && <Runs ritual={ritual.id} issue={issue.identifier} isOpen />}
      {ritual && <Decision ritual={ritual} issue={issue.identifier} isAttested={request.approval_mode === "review"} />}
    </li>
  )
}

const Entry = ({ entry }: { readonly entry: InboxEntry }) => {
  const write = useWrite()
  const { id, title, body, issue_identifier, document_id } = entry
  const href = issue_identifier ? issuePath(issue_identifier) : document_id && documentPath(document_id)
  return (
    <li class="line">
      <div>
        {href ? <Link href={href}>{title}</Link> : title} <Ago time={entry.created_at} />
        <p class="quiet">{body}</p>
      </div>
      <ActionButton class="plain" label={`Mark read: ${title}`} run={() => write("inbox.markRead", { entry: id })}>
        Mark read
      </ActionButton>
    </li>
  )
}

const maxInReview = 5

export const Waiting = () => {
  const { project } = usePlace()
  const waiting = useRead("attestations.waiting", {})
  const limbo = useRead("attestations.ofSprint", {})
  const inReview = useRead("issues.list", { status: ["in_review"], sort_by: "updated", limit: maxInReview })
  const { from: inbox, showMore } = useGrowingList("inbox.list", { unread: true }, 20)

  const issues = waiting.data?.items ?? []
  const rows = [
    ...(limbo.data?.pending_rituals ?? []).map((ritual) => <RitualRow key={ritual.id} ritual={ritual} isOpen />),
    ...issues.flatMap((issue) =>
      issue.pending_approvals.map((request) => (
        <Request key={issue.issue_id + request.ritual_id} issue={issue} request={request} />
      ))
    ),
    // This project's gates and reviews stand above; those of the team's other projects come as entries.
    ...(inbox.data?.items ?? [])
      .filter(({ ritual_id, project_id }) => ritual_id === null || project_id !== project.id)
      .map((entry) => <Entry key={entry.id} entry={entry} />),
    ...(inReview.data?.items ?? [])
      .filter(({ id }) => !issues.some(({ issue_id }) => issue_id === id))
      .map((issue) => (
        <li key={issue.id} class="line">
          <IssueLink {...issue} />
          <div class="row">
            <span class="tag">In review</span>
            <Who name={issue.assignee_name} />
          </div>
        </li>
      ))
  ]
  // "Nothing is waiting" is only said once all four have answered.
  const unanswered = [waiting, limbo, inReview, inbox].find(({ data }) => data === undefined)

  return (
    <Panel title="Waiting on you" count={rows.length}>
      <Loaded<unknown> from={unanswered ?? waiting}>
        {() => (
          <>
            {rows.length === 0 && (
              <Empty icon={CheckCheck} title="Nothing is waiting on you">
                Reviews, gates and mentions appear here as they come.
              </Empty>
            )}
            <ul class="rows">{rows}</ul>
            {inbox.data?.more && showMore}
            {inReview.data?.more && (
              <p class="padded centred">
                <Link href={`${pagePatterns.issues}?status=in_review`}>See all the issues in review</Link>
              </p>
            )}
          </>
        )}
      </Loaded>
    </Panel>
  )
}
