import type { Fragment } from "@effect/sql/Statement"
import * as Effect from "effect/Effect"
import type { Run } from "../../schemas/chaotic/attestations.js"
import { holdsCredential } from "../../schemas/chaotic/credentialShapes.js"
import { Refused } from "../../schemas/chaotic/errors.js"
import { commitOf } from "../../schemas/chaotic/gateErrors.js"
import type { Ritual } from "../../schemas/chaotic/rituals.js"
import { uuid } from "../../schemas/uuid.js"
import { insert, mapPage, page, theOnly, update } from "../rows.js"
import type { Db, InputTo, Tx } from "../Tx.js"
import { addAttestation, attestationSoFar, stopWaiting, voidAttestation } from "./attest.js"
import { countsFor, type Occasion } from "./occasion.js"

type Stored = Omit<Run, "dirty"> & { readonly dirty: number }

/** Newest first. */
export const pageOfRuns = (
  db: Db,
  condition: Fragment,
  paging: { readonly skip?: number; readonly limit?: number }
) => {
  const query = db.sql`
    select x.id, x.ritual_id, (select name from rituals where id = x.ritual_id) as ritual_name, x.sprint_id, x.issue_id,
      x.user_id, (select name from users where id = x.user_id) as user_name, x.run, x.container, x.exit_code,
      x.git_commit, x.dirty, x.log, x.created_at, x.voided_at
    from ritual_runs x where ${condition} order by x.seq desc`
  return Effect.map(page<Stored>(db, query, paging), (rows) =>
    mapPage(rows, (row): Run => ({ ...row, dirty: row.dirty === 1 }))
  )
}

type Verdict = Pick<Stored, "user_id" | "exit_code" | "git_commit" | "dirty">

/** The last run decides. Where others must agree, each counts by their own last run on that commit, in a clean tree. */
const passes = (oldestFirst: ReadonlyArray<Verdict>, others: number) => {
  const last = oldestFirst.at(-1)
  if (last?.exit_code !== 0) return false
  if (others === 0) return true
  if (last.git_commit === null || last.dirty) return false
  const onCommit = oldestFirst.filter(({ git_commit, dirty }) => git_commit === last.git_commit && !dirty)
  const exitCodes = new Map(onCommit.map(({ user_id, exit_code }) => [user_id, exit_code]))
  return [...exitCodes.values()].filter((code) => code === 0).length > others
}

export const recordRun = Effect.fnUntraced(function* (
  tx: Tx,
  occasion: Occasion,
  ritual: Ritual,
  { run, container, exit_code, git_commit, dirty, log }: InputTo<"attestations", "recordRun">
) {
  if (run !== ritual.run || container !== ritual.container) {
    const message = `What was run is not the command that ${ritual.name} has now.`
    return yield* new Refused({ code: "wrong_command", message, hint: `See: chaotic ritual show ${ritual.name}` })
  }
  const existing = yield* attestationSoFar(tx, occasion, ritual)
  const id = uuid()
  yield* insert(tx, "ritual_runs", {
    id,
    ritual_id: ritual.id,
    [occasion.column]: occasion.id,
    user_id: tx.caller.id,
    created_at: tx.now,
    log: log === null || holdsCredential(log) ? null : log,
    ...{ run, container, exit_code, git_commit, dirty }
  })
  const result = exit_code === 0 ? "passed" : `failed with exit ${exit_code}`
  yield* occasion.record(tx, {
    activity_type: "ritual_ran",
    ritual_id: ritual.id,
    field_name: ritual.name,
    new_value: result
  })

  const verdicts = yield* tx.sql<Verdict>`
    select user_id, exit_code, git_commit, dirty from ritual_runs
    where ritual_id = ${ritual.id} and ${countsFor(tx, occasion)} order by seq`
  const isSatisfied = passes(verdicts, ritual.runs ?? 0)
  const note = `Passed${git_commit ? ` on ${commitOf({ git_commit, dirty })}` : ""}: ${run}`
  if (!existing) {
    if (isSatisfied) yield* addAttestation(tx, occasion, ritual, note)
  } else if (occasion.issue?.status !== "done") {
    // The attestation names the pass that counts, unless a person has approved the one that it names.
    const isApproved = ritual.approval_mode === "review" && existing.approved_at !== null
    if (!isSatisfied) yield* Effect.zipRight(voidAttestation(tx, existing), stopWaiting(tx, occasion, ritual))
    else if (!isApproved) {
      yield* update(tx, "attestations", existing.id, { note, attested_by: tx.caller.id, attested_at: tx.now })
    }
  }
  const recorded = pageOfRuns(tx, tx.sql`${countsFor(tx, occasion)} and x.id = ${id}`, {})
  return yield* theOnly(Effect.map(recorded, ({ items }) => items))
})
