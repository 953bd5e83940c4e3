import * as Effect from "effect/Effect"
import { Conflict } from "../../schemas/chaotic/errors.js"
import { timestamp } from "../../schemas/chaotic/fields.js"
import type { Tx } from "../Tx.js"
import type { IssueRow } from "./lookup.js"

type Holding = Pick<IssueRow, "status" | "assignee_id">
type Lease = Pick<IssueRow, "lease_expires_at" | "lease_seconds">

export const noLease: Lease = { lease_expires_at: null, lease_seconds: null }

const isCallers = (tx: Tx, issue: Holding) => issue.status === "in_progress" && issue.assignee_id === tx.caller.id

export const holdsLease = (tx: Tx, issue: IssueRow) => isCallers(tx, issue) && issue.lease_expires_at !== null

/**
 * While another's lease lasts, nobody can claim the issue, and only a person can take it from them in some other way:
 * by moving, reassigning or (when there is no `after`) deleting it.
 */
export const respectLease = (tx: Tx, issue: IssueRow, after?: Holding) => {
  if (issue.lease_expires_at === null || issue.assignee_id === tx.caller.id) return Effect.void
  const endsLease = after?.status !== issue.status || after.assignee_id !== issue.assignee_id
  if (!(after && isCallers(tx, after)) && !(endsLease && tx.caller.isAgent)) return Effect.void
  return Effect.fail(
    new Conflict({
      code: "already_claimed",
      message: `${issue.identifier} is already claimed by ${issue.assignee_name} until ${issue.lease_expires_at.slice(0, 19)}Z.`,
      hint: "Find other work with: chaotic issue ready",
      details: { issue_id: issue.id, assignee_id: issue.assignee_id }
    })
  )
}

/** Any write that leaves the issue in progress with the caller starts or extends their lease. */
export const leaseAfter = (tx: Tx, before: Holding & Lease, after: Holding, askedSeconds?: number): Lease => {
  if (!isCallers(tx, after)) {
    const isUntouched = after.status === before.status && after.assignee_id === before.assignee_id
    return isUntouched ? { lease_expires_at: before.lease_expires_at, lease_seconds: before.lease_seconds } : noLease
  }
  const ownSeconds = before.assignee_id === tx.caller.id ? before.lease_seconds : null
  const seconds = askedSeconds ?? ownSeconds ?? tx.settings.defaultLeaseSeconds
  return { lease_expires_at: timestamp(tx.nowMillis + seconds * 1000), lease_seconds: seconds }
}
