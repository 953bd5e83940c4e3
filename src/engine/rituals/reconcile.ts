import * as Effect from "effect/Effect"
import type { Project } from "../../schemas/chaotic/projects.js"
import type { Ritual } from "../../schemas/chaotic/rituals.js"
import { recordEvent } from "../events/record.js"
import { markRitualEntriesRead } from "../inbox/notify.js"
import { loadIssue } from "../issues/lookup.js"
import { settleLimbo } from "../sprints/rotation.js"
import type { Tx } from "../Tx.js"
import { pendingForIntent } from "./firing.js"
import { cancelIntent, intentsWhere, setBlockers } from "./intents.js"

/** After a project's rituals change. An intent with nothing left to wait for is canceled: nobody has said yes to it. */
export const reconcile = Effect.fnUntraced(function* (tx: Tx, projectId: string, why: string) {
  const inProject = tx.sql`exists (select 1 from issues i where i.id = n.issue_id and i.project_id = ${projectId})`
  for (const intent of yield* intentsWhere(tx, inProject)) {
    const issue = yield* loadIssue(tx, intent.issue_id)
    const pending = yield* pendingForIntent(tx, issue, intent)
    yield* pending.length > 0
      ? setBlockers(tx, issue, intent.id, pending)
      : cancelIntent(tx, issue, intent, { new_value: why })
  }
  yield* settleLimbo(tx, projectId)
})

/** Voids a ritual's attestations or runs on all that is unfinished. */
const voidUnfinished = ({ sql, now }: Tx, table: "attestations" | "ritual_runs", ritualId: string) => {
  const own = sql(table)
  return sql`
    update ${own} set voided_at = ${now} where ritual_id = ${ritualId} and voided_at is null
      and not exists (select 1 from issues i where i.id = ${own}.issue_id and i.status = 'done')
      and not exists (select 1 from sprints s where s.id = ${own}.sprint_id and s.status = 'completed')`
}

/** What was done under a ritual's old terms does not satisfy stricter ones. */
export const followRitual = Effect.fnUntraced(function* (
  tx: Tx,
  { id: project_id, team_id }: Pick<Project, "id" | "team_id">,
  before: Ritual,
  after: Ritual
) {
  const differs = (...fields: ReadonlyArray<keyof Ritual>) =>
    fields.some((field) => JSON.stringify(before[field]) !== JSON.stringify(after[field]))
  const hasNewCheck = after.run && differs("run", "container", "runs")
  const nowNeedsPerson = before.approval_mode === "auto" && after.approval_mode !== "auto"
  if (hasNewCheck) yield* voidUnfinished(tx, "ritual_runs", after.id)
  if (hasNewCheck || nowNeedsPerson) yield* voidUnfinished(tx, "attestations", after.id)
  if (hasNewCheck || differs("is_active", "approval_mode", "trigger", "conditions", "group_id", "percentage")) {
    yield* tx.sql`delete from intent_blockers where ritual_id = ${after.id}`
  }
  if (hasNewCheck || differs("is_active", "approval_mode")) yield* markRitualEntriesRead(tx, after.id)

  const isDeleted = before.is_active && !after.is_active
  if (isDeleted) {
    const deletion = { activity_type: "ritual_deleted", ritual_id: after.id, field_name: after.name }
    yield* recordEvent(tx, tx.caller.id, { team_id, project_id, ...deletion })
  }
  yield* reconcile(tx, project_id, `ritual '${after.name}' ${isDeleted ? "deleted" : "changed"}`)
})
