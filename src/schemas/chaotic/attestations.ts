import * as Schema from "effect/Schema"
import {
  clearable,
  Message,
  matching,
  NullableString,
  optional,
  pageOf,
  paging,
  Ref,
  rechecking,
  Text,
  whole
} from "./fields.js"
import { read, write } from "./operation.js"
import { ritualFields } from "./rituals.js"

const attestationFields = () => ({
  id: Schema.String,
  ritual_id: Schema.String,
  sprint_id: NullableString,
  issue_id: NullableString,
  attested_by: Schema.String,
  attested_by_name: NullableString,
  attested_at: Schema.String,
  note: NullableString,
  approved_by: NullableString,
  approved_by_name: NullableString,
  approved_at: NullableString
})

export const Attestation = Schema.suspend(() => Schema.Struct(attestationFields()))
export type Attestation = typeof Attestation.Type

export const PendingRitual = Schema.suspend(() =>
  Schema.Struct({ ...ritualFields(), note_required: Schema.Boolean, attestation: Schema.NullOr(Attestation) })
)
export type PendingRitual = typeof PendingRitual.Type

export const CompletedRitual = Schema.suspend(() =>
  Schema.Struct({
    ...ritualFields(),
    project_id: Schema.String,
    created_at: Schema.String,
    updated_at: Schema.String,
    attestation: Attestation
  })
)
export type CompletedRitual = typeof CompletedRitual.Type

const standingFields = () => ({
  pending_rituals: Schema.Array(PendingRitual),
  completed_rituals: Schema.Array(CompletedRitual)
})

/** Where an issue or a sprint stands with its rituals. */
export type Standing = Schema.Struct.Type<ReturnType<typeof standingFields>>

/** How things were left by something done to a ritual. */
export const Outcome = Schema.suspend(() =>
  Schema.Struct({
    /** The issue's identifier or the sprint's name, with its status now. */
    subject: Schema.String,
    status: Schema.String,
    /** The rituals of the same trigger that are still pending. */
    pending: Schema.Array(Schema.String),
    /** Why a claim or close that waited for this ritual could not go ahead after all. */
    refusal: optional(Schema.String),
    /** What to run next. */
    hint: optional(Schema.String)
  })
)
export type Outcome = typeof Outcome.Type

const runFields = () => ({
  id: Schema.String,
  ritual_id: Schema.String,
  ritual_name: Schema.String,
  sprint_id: NullableString,
  issue_id: NullableString,
  user_id: Schema.String,
  user_name: NullableString,
  run: Schema.String,
  container: NullableString,
  exit_code: Schema.Number,
  git_commit: NullableString,
  dirty: Schema.Boolean,
  /** Null when it held a credential. */
  log: NullableString,
  created_at: Schema.String,
  voided_at: NullableString
})

export const Run = Schema.suspend(() => Schema.Struct(runFields()))
export type Run = typeof Run.Type

export const HistoryItem = Schema.suspend(() =>
  Schema.Struct({
    id: Schema.String,
    ritual_name: Schema.String,
    ritual_trigger: Schema.String,
    approval_mode: Schema.String,
    sprint_id: NullableString,
    sprint_name: NullableString,
    issue_id: NullableString,
    issue_identifier: NullableString,
    attested_by_name: Schema.String,
    attested_at: Schema.String,
    note: NullableString,
    approved_by_name: NullableString,
    approved_at: NullableString,
    voided_at: optional(NullableString)
  })
)
export type HistoryItem = typeof HistoryItem.Type

/** An issue that waits on a person. */
export const WaitingIssue = Schema.suspend(() =>
  Schema.Struct({
    issue_id: Schema.String,
    identifier: Schema.String,
    title: Schema.String,
    status: Schema.String,
    project_id: Schema.String,
    project_name: Schema.String,
    pending_approvals: Schema.Array(
      Schema.Struct({
        ritual_id: Schema.String,
        ritual_name: Schema.String,
        ritual_prompt: Schema.String,
        trigger: Schema.String,
        approval_mode: Schema.String,
        /** `claim` or `close`, when one waits for the answer. */
        limbo_type: NullableString,
        requested_by_name: Schema.String,
        requested_at: NullableString,
        attestation_note: NullableString
      })
    ),
    /** The code that each closing check last passed on, which is what a yes lets through. */
    passed_checks: optional(
      Schema.Array(
        Schema.Struct({
          ritual_id: Schema.String,
          ritual_name: Schema.String,
          git_commit: NullableString,
          dirty: Schema.Boolean
        })
      )
    )
  })
)
export type WaitingIssue = typeof WaitingIssue.Type

/** A ritual of an issue or, with no issue, of the project's sprint in limbo. */
const target = () => ({ project: optional(Ref), ritual: Ref, issue: optional(Ref) })
const noted = () => ({ ...target(), note: clearable(Text) })
const attested = () => Schema.Struct({ ...attestationFields(), outcome: Outcome })

export const operations = {
  /** Close rituals come before claim rituals. */
  ofIssue: read(
    () => ({ issue: Ref }),
    () => Schema.Struct({ issue_id: Schema.String, ...standingFields() })
  ),
  /** Both lists are empty outside limbo. */
  ofSprint: read(
    () => ({ project: optional(Ref) }),
    () => Schema.Struct({ in_limbo: Schema.Boolean, sprint_id: NullableString, ...standingFields() })
  ),
  /** A repeat gives the first attestation, unchanged. */
  attest: write(() => ({ ...noted(), ...rechecking() }), attested),
  complete: write(noted, attested),
  approve: write(target, attested),
  /** Says no to a review or a gate: what was attested is voided, and what waited for it is canceled. */
  reject: write(
    () => ({ ...target(), note: Message }),
    () => Schema.Struct({ rejected: Schema.Boolean, ritual_id: Schema.String, outcome: Outcome })
  ),
  /** Reports a run of a checked ritual's command, which is the only thing that can satisfy it. */
  recordRun: write(
    () => ({
      ...target(),
      run: Text,
      container: Schema.NullOr(Text),
      exit_code: whole(0),
      git_commit: Schema.NullOr(matching(/^[0-9a-f]{40}([0-9a-f]{24})?$/, "a full git commit id")),
      dirty: Schema.Boolean,
      log: Schema.NullOr(Text),
      ...rechecking()
    }),
    () => Schema.Struct({ ...runFields(), outcome: Outcome })
  ),
  /** Newest first. With no issue, those of every issue and sprint. */
  runs: read(
    () => ({ ...target(), ...paging() }),
    () => pageOf(Run)
  ),
  /** Ends limbo, whatever is pending. */
  forceClearSprint: write(
    () => ({ project: optional(Ref) }),
    () => Schema.Struct({ message: Schema.String, next_sprint_name: NullableString })
  ),
  /** Cancels the claim and the close that wait on an issue. Its rituals stay pending. */
  forceClearIssue: write(
    () => ({ issue: Ref }),
    () => Schema.Struct({ message: Schema.String, cleared_count: Schema.Number })
  ),
  /** Newest first. */
  history: read(
    () => ({ project: optional(Ref), ...paging() }),
    () => pageOf(HistoryItem)
  ),
  waiting: read(
    () => ({ project: optional(Ref) }),
    () => pageOf(WaitingIssue)
  )
}
