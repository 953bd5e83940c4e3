import * as Effect from "effect/Effect"
import { requirePerson } from "../access.js"
import { theOnly } from "../rows.js"
import type { Tx, Work } from "../Tx.js"

/**
 * An import passes every gate. What it adds is history, but where a project has gates, it takes a person to let it move
 * work that was already here past them.
 */
export const respectingGates = <A>(tx: Tx, projectId: string, importing: Work<A>): Work<A> =>
  Effect.gen(function* () {
    const { sql } = tx
    const gates = yield* sql`
      select 1 from rituals where project_id = ${projectId} and is_active = 1
      union all select 1 from sprints where project_id = ${projectId} and status = 'active' and budget is not null limit 1`
    if (!tx.caller.isAgent || gates.length === 0) return yield* importing

    const { last } = yield* theOnly(sql<{ last: number }>`select coalesce(max(seq), 0) as last from issues`)
    const alreadyHere = sql`project_id = ${projectId} and seq <= ${last}`
    const inLimbo = sql`select id from sprints where project_id = ${projectId} and limbo = 1`
    const evidenceIn = (table: string) => sql`
      select id as step from ${sql(table)}
      where issue_id in (select id from issues where ${alreadyHere}) or sprint_id in (${inLimbo})`
    const progress = sql<{ step: string }>`
      select id || status as step from issues where ${alreadyHere} and status in ('in_progress', 'done', 'canceled')
      union all ${evidenceIn("attestations")} union all ${evidenceIn("ritual_runs")}`

    const before = new Set((yield* progress).map(({ step }) => step))
    const result = yield* importing
    if ((yield* progress).some(({ step }) => !before.has(step))) {
      yield* requirePerson(tx, "import a file that starts, closes or attests existing issues past a ritual or a budget")
    }
    return result
  })
