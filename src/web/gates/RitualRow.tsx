import type { CompletedRitual, PendingRitual } from "../../schemas/chaotic/attestations.js"
import { Markdown } from "../ui/Markdown.js"
import { Ago } from "../ui/Time.js"
import { Who } from "../ui/Who.js"
import { Decision } from "./Decision.js"
import { Runs } from "./Runs.js"
import { triggerNames } from "./words.js"

interface SaidProps {
  readonly name: string | null
  readonly did: string
  readonly time: string | null
  readonly note: string | null
}

export const Said = ({ name, did, time, note }: SaidProps) => (
  <blockquote>
    <div class="row">
      <Who name={name} /> <span class="quiet">{did}</span> {time && <Ago time={time} />}
    </div>
    {note && <Markdown text={note} />}
  </blockquote>
)

interface Props {
  readonly ritual: PendingRitual | CompletedRitual
  readonly issue?: string
  /** Whether there is still anything to decide. */
  readonly isOpen: boolean
}

/** Where an issue, or else the sprint, stands with one ritual. */
export const RitualRow = ({ ritual, issue, isOpen }: Props) => {
  const { attestation, approval_mode } = ritual
  const pending = "note_required" in ritual ? ritual : undefined
  const isForPerson = attestation !== null || approval_mode === "gate"
  return (
    <li class="request">
      <div class="row">
        <strong>{ritual.name}</strong>
        <span class="quiet">{triggerNames[ritual.trigger]}</span>
        <span class={`tag end ${pending ? (isForPerson ? "warn" : "") : "good"}`}>
          {pending
            ? isForPerson
              ? "Needs a person"
              : "Not done"
            : approval_mode === "review"
              ? `Approved by ${attestation?.approved_by_name}`
              : "Done"}
        </span>
      </div>
      <p class="typed">{ritual.prompt}</p>
      {attestation && (
        <Said
          name={attestation.attested_by_name}
          did="attested"
          time={attestation.attested_at}
          note={attestation.note}
        />
      )}
      {ritual.run && <Runs ritual={ritual.id} issue={issue} isOpen={pending !== undefined} />}
      {pending && isOpen && (isForPerson || !ritual.run) && (
        <Decision ritual={pending} issue={issue} isAttested={attestation !== null} />
      )}
    </li>
  )
}
