import type { PendingRitual, Run } from "./attestations.js"
import type { Trigger } from "./enums.js"
import { Conflict, Forbidden, Refused } from "./errors.js"

// What budgets and rituals say when they refuse. The engine and the adapter for the original's server share it.

export type IntentType = "claim" | "close"

export const triggerOf = { claim: "ticket_claim", close: "ticket_close" } satisfies Record<IntentType, Trigger>
export const statusOf = { claim: "in_progress", close: "done" } as const

export type Named = Pick<PendingRitual, "name" | "prompt">
type Pending = ReadonlyArray<PendingRitual>

/** Whether the next move is a person's. */
export const awaitsPerson = ({ approval_mode, attestation }: PendingRitual) =>
  approval_mode === "gate" || attestation !== null

export const needsRun = ({ run, attestation }: PendingRitual) => Boolean(run) && attestation === null

/** The code that a run saw. */
export const commitOf = ({ git_commit, dirty }: Pick<Run, "git_commit" | "dirty">) =>
  git_commit === null ? "no commit" : `${git_commit.slice(0, 12)}${dirty ? " with uncommitted changes" : ""}`

/** The command that takes a pending ritual of the issue, or with no issue of the sprint, one step on. */
export const stepFor = (ritual: PendingRitual, issue?: string) => {
  const target = issue === undefined ? ritual.name : `${ritual.name} --ticket ${issue}`
  const note = ritual.note_required ? ' --note "<what was done>"' : ""
  if (ritual.approval_mode === "gate") return `A person runs: chaotic ritual complete ${target}${note}`
  if (ritual.attestation) return `A person runs: chaotic ritual approve ${target}`
  if (!ritual.run) return `Run: chaotic ritual attest ${target}${note}`
  const who = ritual.runs ? `You and ${ritual.runs} more run, on one clean commit` : "Run"
  return `${who}: chaotic ritual verify ${target}`
}

/** `await` for the event that ends a wait on others, from a cursor where the tracker has them. */
const waitStep = (target: string, types: string, cursor: string | undefined) =>
  `Then wait with: chaotic await ${target} --type ${types} --include-self${cursor === undefined ? "" : ` --since ${cursor}`}`

export const waitForIntent = (issue: string, cursor?: string) =>
  waitStep(`issue ${issue}`, "intent_cleared,intent_canceled,rejected", cursor)

export const waitForReview = (ritual: string, issue: string, cursor?: string) =>
  waitStep(`ritual ${ritual} --ticket ${issue}`, "approved,rejected", cursor)

export const waitForSprint = (sprint: string, cursor: string) =>
  waitStep(`sprint ${sprint}`, "sprint_completed,rejected", cursor)

/** A line for each pending ritual, and the wait if any of them is up to someone else. */
export const nextSteps = (pending: Pending, issue: string | undefined, wait: string | undefined) =>
  [
    ...pending.map((ritual) => stepFor(ritual, issue)),
    ...(wait && pending.some((ritual) => awaitsPerson(ritual) || ritual.runs) ? [wait] : [])
  ].join("\n")

const listed = (pending: ReadonlyArray<Named>) => pending.map(({ name, prompt }) => `\n  ${name}: ${prompt}`).join("")
const counted = (pending: ReadonlyArray<Named>) =>
  pending.length === 1 ? "a ritual is" : `${pending.length} rituals are`
const onTheWire = (pending: ReadonlyArray<Named>) => pending.map(({ name, prompt }) => ({ name, prompt }))

const ritualConflict = (
  type: IntentType,
  issue: string,
  pending: ReadonlyArray<Named>,
  lead: string,
  hint: string,
  cursor?: string
) =>
  new Conflict({
    code: type === "claim" ? "claim_rituals_pending" : "ticket_rituals_pending",
    message: `${lead} while ${counted(pending)} pending:${listed(pending)}`,
    hint,
    details: { issue_id: issue, pending_rituals: onTheWire(pending), cursor }
  })

const verbOf = { claim: "started", close: "closed" }

export const ritualsPending = (type: IntentType, issue: string, pending: Pending, cursor?: string) =>
  ritualConflict(
    type,
    issue,
    pending,
    `${issue} cannot be ${verbOf[type]}`,
    `${nextSteps(pending, issue, waitForIntent(issue, cursor))}\nIt is ${verbOf[type]} for you when the last one is done.`,
    cursor
  )

export const ritualsPendingOnCreate = (type: IntentType, pending: ReadonlyArray<Named>) =>
  ritualConflict(
    type,
    "NEW",
    pending,
    `An issue cannot be created as ${statusOf[type]}`,
    `Create it without --status, then run: chaotic issue ${type} <identifier>`
  )

export const ritualsPendingOnReopen = (issue: string, pending: Pending) =>
  ritualConflict(
    "claim",
    issue,
    pending,
    `Reopening ${issue} voids its attestations, and it cannot be started`,
    `Reopen it first: chaotic issue move ${issue} todo`
  )

/** The original's CLI tells this from the others by its having no `issue_id`. */
export const inLimbo = (
  sprint: { readonly id: string; readonly identifier?: string },
  pending: Pending,
  cursor?: string
) =>
  new Conflict({
    code: "sprint_in_limbo",
    message: `The sprint is in limbo: nothing can be started, closed or canceled while ${counted(pending)} pending:${listed(pending)}`,
    hint: nextSteps(pending, undefined, cursor && waitForSprint(sprint.identifier ?? sprint.id, cursor)),
    details: { sprint_id: sprint.id, pending_rituals: onTheWire(pending), cursor }
  })

export const inArrears = (budget: number, points_spent: number) =>
  new Conflict({
    code: "sprint_in_arrears",
    message: `The sprint is in arrears, with ${points_spent} points spent of ${budget}, so nothing can be started, closed or canceled.`,
    hint: "Begin the next sprint with: chaotic sprint close\nOr a person runs: chaotic sprint budget <points>",
    details: { budget, points_spent, arrears_by: points_spent - budget }
  })

export const intentInFlight = (
  type: IntentType,
  issue: { readonly id: string; readonly identifier: string },
  initiator: { readonly id: string; readonly name: string }
) =>
  new Conflict({
    code: "intent_in_flight",
    message: `${initiator.name} is already working through the rituals to ${type} ${issue.identifier}.`,
    hint: `See what is left with: chaotic issue rituals ${issue.identifier}\nFind other work with: chaotic issue ready`,
    details: { issue_id: issue.id, intent_type: type.toUpperCase(), initiator_user_id: initiator.id }
  })

export const noteRequired = (ritual: PendingRitual, issue?: string) =>
  new Refused({
    code: "note_required",
    message: `${ritual.name} requires a note that answers its prompt:\n  ${ritual.prompt}`,
    hint: stepFor(ritual, issue)
  })

export const attestingGate = (ritual: PendingRitual, issue?: string) =>
  new Forbidden({
    code: "person_required",
    message: `${ritual.name} is a gate, which a person completes and nobody can attest.`,
    hint: stepFor(ritual, issue)
  })

export const notPending = (name: string, issue?: string) =>
  new Refused({
    code: "not_pending",
    message: `${name} is not a ritual that applies to ${issue ?? "this sprint"}.`,
    hint: issue ? `See: chaotic issue rituals ${issue}` : "See: chaotic ritual pending"
  })

export const notInLimbo = () =>
  new Refused({
    code: "not_in_limbo",
    message: "The sprint is not in limbo, so its rituals are not due.",
    hint: "They fall due after: chaotic sprint close"
  })

/** Undefined when the ritual is being done for the right kind of thing. */
export const wrongTrigger = ({ name, trigger }: Pick<PendingRitual, "name" | "trigger">, hasIssue: boolean) =>
  (trigger === "every_sprint") !== hasIssue
    ? undefined
    : new Refused({
        code: "wrong_trigger",
        message: `${name} is a ritual of ${hasIssue ? "sprints, not of issues" : "issues, not of sprints"}.`,
        hint: hasIssue ? "Leave out --ticket." : "Name the issue with --ticket."
      })
