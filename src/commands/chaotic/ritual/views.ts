import type { Attestation, Outcome, Standing, WaitingIssue } from "../../../schemas/chaotic/attestations.js"
import { awaitsPerson, commitOf, stepFor } from "../../../schemas/chaotic/gateErrors.js"
import type { Ritual } from "../../../schemas/chaotic/rituals.js"
import { block, bold, dim, fields, line, styled, table, type View } from "../../../schemas/view.js"
import { when } from "../shared.js"

export const ritualTable = (rituals: ReadonlyArray<Ritual>) =>
  table(rituals, {
    NAME: ({ name, is_active }) => (is_active ? name : dim(`${name} (deleted)`)),
    TRIGGER: (ritual) => ritual.trigger,
    MODE: (ritual) => ritual.approval_mode,
    ...(rituals.some(({ group_name }) => group_name) && { GROUP: (ritual: Ritual) => ritual.group_name }),
    ...(rituals.some(({ run }) => run) && { "RUN~": (ritual: Ritual) => ritual.run }),
    "PROMPT~": (ritual) => ritual.prompt
  })

export const ritualDetail = (ritual: Ritual): View => [
  line(bold(ritual.name), !ritual.is_active && dim(" (deleted)")),
  fields({
    Trigger: ritual.trigger,
    Mode: ritual.approval_mode,
    Note: !ritual.run && (ritual.note_required ? "required" : "optional"),
    Conditions: ritual.conditions && JSON.stringify(ritual.conditions),
    Group: ritual.group_name,
    Weight: ritual.group_id && ritual.weight,
    Percentage: ritual.percentage,
    Container: ritual.container,
    "Runs by others": ritual.runs || null
  }),
  "",
  block(ritual.prompt, 2),
  ritual.run ? ["", bold("Command"), block(ritual.run, 2)] : null
]

const attestedBy = ({ attested_by_name, attested_at, note }: Attestation): View => [
  block(`Attested by ${attested_by_name} at ${when(attested_at)}${note ? `: ${note}` : ""}`, 2)
]

/** Each pending ritual of the issue, or with no issue of the sprint, and what to run for it. */
export const pendingView = ({ pending_rituals }: Standing, issue?: string): View =>
  pending_rituals.map((ritual) => [
    line(
      styled("yellow", awaitsPerson(ritual) ? "Needs a person" : "Pending"),
      " ",
      bold(ritual.name),
      dim(` (${ritual.trigger}, ${ritual.approval_mode})`)
    ),
    block(ritual.prompt, 2),
    ritual.attestation && attestedBy(ritual.attestation),
    dim(`  ${stepFor(ritual, issue)}`)
  ])

export const completedView = ({ completed_rituals }: Standing): View =>
  completed_rituals.map(({ name, trigger, approval_mode, attestation }) => [
    line(styled("green", "Done"), " ", bold(name), dim(` (${trigger}, ${approval_mode})`)),
    attestedBy(attestation),
    approval_mode === "review" && `  Approved by ${attestation.approved_by_name} at ${when(attestation.approved_at)}`
  ])

export const outcomeView = ({ subject, status, pending, refusal, hint }: Outcome): View => [
  refusal ? [styled("red", "What was waiting for it was refused:"), block(refusal, 2)] : null,
  pending.length > 0 ? `Still pending for ${subject}: ${pending.join(", ")}` : `${subject} is ${status}.`,
  hint?.split("\n").map(dim)
]

export const waitingView = (issues: ReadonlyArray<WaitingIssue>): View =>
  issues.length > 0 && [
    "",
    bold("Waiting for a person"),
    table(
      issues.flatMap((issue) => issue.pending_approvals.map((request) => ({ ...issue, ...request }))),
      {
        "TITLE~": ({ title }) => title,
        "FROM~": ({ requested_by_name }) => requested_by_name,
        "TO SAY YES": ({ approval_mode, ritual_name, identifier }) =>
          `chaotic ritual ${approval_mode === "gate" ? "complete" : "approve"} ${ritual_name} --ticket ${identifier}`
      }
    ),
    issues.map(({ identifier, passed_checks }) =>
      passed_checks?.map((pass) => dim(`${identifier}: ${pass.ritual_name} passed on ${commitOf(pass)}`))
    )
  ]
