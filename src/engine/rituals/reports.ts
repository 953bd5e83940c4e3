import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import type { HistoryItem, WaitingIssue } from "../../schemas/chaotic/attestations.js"
import { resolveProject } from "../projects/projects.js"
import { among, page } from "../rows.js"
import type { InputTo, Tx } from "../Tx.js"

export const listHistory = Effect.fnUntraced(function* (tx: Tx, input: InputTo<"attestations", "history">) {
  const project = yield* resolveProject(tx, input.project)
  const query = tx.sql`
    select a.id, r.name as ritual_name, r.trigger as ritual_trigger, r.approval_mode, a.sprint_id,
      (select name from sprints where id = a.sprint_id) as sprint_name, a.issue_id,
      (select identifier from issues where id = a.issue_id) as issue_identifier,
      (select name from users where id = a.attested_by) as attested_by_name, a.attested_at, a.note,
      (select name from users where id = a.approved_by) as approved_by_name, a.approved_at, a.voided_at
    from attestations a join rituals r on r.id = a.ritual_id
    where r.project_id = ${project.id} order by a.attested_at desc, a.seq desc`
  return yield* page<HistoryItem>(tx, query, input)
})

type Request = Pick<WaitingIssue, "issue_id" | "identifier" | "title" | "status"> &
  WaitingIssue["pending_approvals"][number]

/** The last run of each closing check that these issues have passed. */
const passesOf = (tx: Tx, issueIds: ReadonlyArray<string>) =>
  tx.sql<{ issue_id: string; ritual_id: string; ritual_name: string; git_commit: string | null; dirty: number }>`
    select a.issue_id, r.id as ritual_id, r.name as ritual_name, x.git_commit, x.dirty
    from attestations a join rituals r on r.id = a.ritual_id join ritual_runs x on x.seq = (
      select max(seq) from ritual_runs where ritual_id = r.id and issue_id = a.issue_id and voided_at is null)
    where ${among(tx, "a.issue_id", issueIds)} and a.voided_at is null
      and r.is_active = 1 and r.trigger = 'ticket_close' and r.run is not null
    order by r.seq`

/** The unfinished issues with a gate that a claim or close is waiting at, or with a review to approve. Oldest first. */
export const listWaiting = Effect.fnUntraced(function* (tx: Tx, input: InputTo<"attestations", "waiting">) {
  const project = yield* resolveProject(tx, input.project)
  const requests = yield* tx.sql<Request>`
    select w.issue_id, i.identifier, i.title, i.status, w.ritual_id, r.name as ritual_name, r.prompt as ritual_prompt,
      r.trigger, r.approval_mode, (select name from users where id = w.user_id) as requested_by_name, w.requested_at,
      w.note as attestation_note, (
        select n.intent_type from intents n join intent_blockers b on b.intent_id = n.id
        where n.issue_id = w.issue_id and b.ritual_id = w.ritual_id limit 1) as limbo_type
    from (
      select 'gate' as mode, n.issue_id, b.ritual_id, n.user_id, n.created_at as requested_at, null as note
      from intents n join intent_blockers b on b.intent_id = n.id
      union all
      select 'review', issue_id, ritual_id, attested_by, attested_at, note
      from attestations where approved_at is null and voided_at is null
    ) w cross join rituals r cross join issues i
    where r.id = w.ritual_id and r.approval_mode = w.mode and r.is_active = 1 and r.project_id = ${project.id}
      and i.id = w.issue_id and i.status not in ('done', 'canceled')
    order by w.requested_at, i.seq, r.seq`
  const byIssue = Arr.groupBy(requests, ({ issue_id }) => issue_id)
  const passes = Arr.groupBy(yield* passesOf(tx, Object.keys(byIssue)), ({ issue_id }) => issue_id)
  const items = Object.values(byIssue).map((ofIssue): WaitingIssue => {
    const [{ issue_id, identifier, title, status }] = ofIssue
    return {
      issue_id,
      identifier,
      title,
      status,
      project_id: project.id,
      project_name: project.name,
      pending_approvals: ofIssue.map(
        ({ issue_id: _id, identifier: _name, title: _title, status: _status, ...rest }) => rest
      ),
      passed_checks: passes[issue_id]?.map(({ issue_id: _id, ...pass }) => ({ ...pass, dirty: pass.dirty === 1 })) ?? []
    }
  })
  return { items, more: false }
})
