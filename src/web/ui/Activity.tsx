import { History } from "lucide-preact"
import { Link } from "wouter-preact"
import type { InputOf } from "../../schemas/chaotic/contract.js"
import type { Event } from "../../schemas/chaotic/events.js"
import { documentPath, issuePath } from "../../schemas/chaotic/pages.js"
import { usePeople } from "../tracker/place.js"
import { useGrowingList } from "./Rows.js"
import { Empty, Loaded } from "./states.js"
import { Ago } from "./Time.js"
import { Avatar } from "./Who.js"
import { brief, label } from "./words.js"

const lower = (value: string | null) => label(value ?? "none").toLowerCase()

/** The words before and after an event's subject, and any text of the actor's own to quote. */
type Phrase = readonly [before: string, after?: string, quote?: string | null]

const phraseOf = (event: Event, nameOf: (id: string | null) => string): Phrase => {
  const { field_name: field, old_value: old, new_value: value } = event
  const phrases: Readonly<Record<string, Phrase>> = {
    status_changed: ["moved", `to ${lower(value)}`],
    priority_changed: ["set the priority of", `to ${lower(value)}`],
    updated: [`changed the ${lower(field).replace(/ id$/, "")} of`],
    assigned: value === event.user_id ? ["took"] : ["assigned", `to ${nameOf(value)}`],
    commented: ["commented on", "", value],
    labeled: ["labelled", value ?? ""],
    unlabeled: [`took the label ${old ?? value} off`],
    moved_to_sprint: ["added", `to ${event.sprint_name}`],
    removed_from_sprint: ["took", `out of ${event.sprint_name}`],
    lease_expired: ["let the claim on", "run out"],
    intent_opened: [`asked to ${value}`],
    intent_cleared: [`cleared the way to ${value}`],
    intent_canceled: ["dropped a request on"],
    ritual_attested: [`attested ${field} on`, "", value],
    ritual_approved: [`approved ${value} on`],
    ritual_rejected: [`rejected ${field} on`, "", value],
    ritual_ran: [`ran ${field} on`, `(${value})`],
    ritual_deleted: [`deleted the ritual ${field}`],
    sprint_updated: [`changed the ${lower(field)} of`],
    doc_commented: ["commented on", "", value]
  }
  return phrases[event.activity_type] ?? [lower(event.activity_type.replace(/^(doc|sprint)_/, ""))]
}

const Subject = ({ event }: { readonly event: Event }) => {
  const { issue_identifier, issue_title, document_id, document_title, sprint_name } = event
  if (issue_identifier) {
    return (
      <Link href={issuePath(issue_identifier)} title={issue_title ?? undefined}>
        {issue_identifier}
      </Link>
    )
  }
  return document_id ? <Link href={documentPath(document_id)}>{document_title}</Link> : (document_title ?? sprint_name)
}

/** The log of a project or of one issue, newest first. */
export const Activity = ({ of }: { readonly of: InputOf<"events.list"> }) => {
  const { from, showMore } = useGrowingList("events.list", of, 10)
  const people = usePeople()
  const nameOf = (id: string | null) => people.find((person) => person.id === id)?.name ?? "someone"
  return (
    <Loaded from={from}>
      {({ items, more }) =>
        items.length === 0 ? (
          <Empty icon={History} title="Nothing has happened yet" />
        ) : (
          <>
            <ol class="activity">
              {items.map((event) => {
                const [before, after, quote] = phraseOf(event, nameOf)
                const actor = event.user_name ?? "The tracker"
                return (
                  <li key={event.id}>
                    <Avatar name={actor} />
                    <div>
                      <bdi class="strong">{actor}</bdi> {before} {of.issue ? "this" : <Subject event={event} />} {after}
                      {quote && <q class="quiet">{brief(quote)}</q>}
                    </div>
                    <Ago time={event.created_at} />
                  </li>
                )
              })}
            </ol>
            {more && showMore}
          </>
        )
      }
    </Loaded>
  )
}
