import type { Fragment } from "@effect/sql/Statement"
import * as Effect from "effect/Effect"
import { notFound } from "../../schemas/chaotic/errors.js"
import { pickAnyRitual } from "../../schemas/chaotic/gateNames.js"
import { isUuid } from "../../schemas/chaotic/names.js"
import type { RitualGroup } from "../../schemas/chaotic/ritualGroups.js"
import type { Ritual } from "../../schemas/chaotic/rituals.js"
import { resolveProject } from "../projects/projects.js"
import { theOnly } from "../rows.js"
import type { Db, Tx } from "../Tx.js"

type Stored = Omit<Ritual, "note_required" | "is_active" | "conditions"> & {
  readonly note_required: number
  readonly is_active: number
  readonly conditions: string | null
}

const ritualsWhere = ({ sql }: Db, condition: Fragment) =>
  Effect.map(
    sql<Stored>`
      select r.id, r.project_id, r.name, r.prompt, r.trigger, r.approval_mode, r.note_required, r.conditions,
        r.group_id, g.name as group_name, r.weight, r.percentage, r.is_active, r.created_at, r.updated_at,
        r.run, r.container, r.runs
      from rituals r left join ritual_groups g on g.id = r.group_id where ${condition} order by r.created_at, r.seq`,
    (rows) =>
      rows.map(
        (row): Ritual => ({
          ...row,
          note_required: row.note_required === 1,
          is_active: row.is_active === 1,
          conditions: JSON.parse(row.conditions ?? "null")
        })
      )
  )

export const loadRitual = (db: Db, id: string) => theOnly(ritualsWhere(db, db.sql`r.id = ${id}`))

/** The project's rituals, oldest first. */
export const ritualsOf = (db: Db, projectId: string, { include_inactive = false } = {}) =>
  ritualsWhere(db, db.sql`r.project_id = ${projectId} and r.is_active >= ${include_inactive ? 0 : 1}`)

/** The project's groups, oldest first. */
export const groupsOf = ({ sql }: Db, projectId: string) =>
  sql<RitualGroup>`
    select id, project_id, name, selection_mode, last_selected_ritual_id, created_at
    from ritual_groups where project_id = ${projectId} order by created_at, seq`

/** An id names its own project. Any other name is looked for in the named or current one. */
export const projectHolding = Effect.fnUntraced(function* (tx: Tx, table: string, ref: string, named?: string) {
  const [row] = yield* tx.sql<{ project_id: string }>`select project_id from ${tx.sql(table)} where id = ${ref}`
  if (!row && isUuid(ref)) return yield* notFound(table === "rituals" ? "ritual" : "ritual group", ref)
  return yield* resolveProject(tx, row?.project_id ?? named)
})

export const resolveRitual = Effect.fnUntraced(function* (
  tx: Tx,
  input: { readonly ritual: string; readonly project?: string; readonly include_inactive?: boolean }
) {
  const project = yield* projectHolding(tx, "rituals", input.ritual, input.project)
  return { project, ritual: yield* pickAnyRitual(yield* ritualsOf(tx, project.id, input), input.ritual) }
})
