import type { Fragment } from "@effect/sql/Statement"
import * as Effect from "effect/Effect"
import { notFound, Refused } from "../../schemas/chaotic/errors.js"
import { numberInSprintName, parseSprintIdentifier, pickSprint } from "../../schemas/chaotic/gateNames.js"
import { isUuid } from "../../schemas/chaotic/names.js"
import type { Sprint } from "../../schemas/chaotic/sprints.js"
import { uuid } from "../../schemas/uuid.js"
import { asReference, requireProject } from "../access.js"
import { notice } from "../events/notices.js"
import { loadProject, resolveProject } from "../projects/projects.js"
import { insert, theOnly } from "../rows.js"
import { type Db, NeedsWrite, type Tx } from "../Tx.js"

export interface SprintRow extends Sprint {
  readonly identifier: string
  readonly team_id: string
  readonly number: number
}

/** The sprints `s` that meet the condition, oldest first. */
const sprintsWhere = ({ sql }: Db, condition: Fragment) =>
  Effect.map(
    sql<Omit<SprintRow, "limbo"> & { limbo: number }>`
      select s.*, p.team_id, p.key || '-S' || s.number as identifier
      from sprints s join projects p on p.id = s.project_id where ${condition} order by s.created_at, s.number`,
    (rows) => rows.map((row): SprintRow => ({ ...row, limbo: row.limbo === 1 }))
  )

export const presentSprint = ({ team_id: _team, number: _number, ...sprint }: SprintRow): Sprint => sprint

export const loadSprint = (db: Db, id: string) => theOnly(sprintsWhere(db, db.sql`s.id = ${id}`))

export const sprintsOf = (db: Db, projectId: string) => sprintsWhere(db, db.sql`s.project_id = ${projectId}`)

export const activeSprint = (db: Db, projectId: string) =>
  Effect.map(sprintsWhere(db, db.sql`s.project_id = ${projectId} and s.status = 'active'`), ([sprint]) => sprint)

/** The project's oldest sprint of that status, made now if there is none. */
export const ensureSprint = Effect.fnUntraced(function* (
  db: Db,
  project_id: string,
  status: "active" | "planned",
  budget?: number | null
) {
  const all = yield* sprintsOf(db, project_id)
  const existing = all.find((sprint) => sprint.status === status)
  if (existing) return existing
  if (!db.canWrite) return yield* new NeedsWrite()
  const id = uuid()
  const number = 1 + all.reduce((highest, { number, name }) => Math.max(highest, number, numberInSprintName(name)), 0)
  yield* insert(db, "sprints", {
    id,
    project_id,
    number,
    name: `Sprint ${number}`,
    status,
    budget: budget ?? (yield* loadProject(db, project_id)).default_sprint_budget,
    created_at: db.now,
    updated_at: db.now
  })
  return yield* Effect.tap(loadSprint(db, id), (made) => notice(db, made, "sprint", "created", presentSprint(made)))
})

/** The sprint that the name means, in the named or current project. An id or identifier names its own project. */
export const resolveSprint = Effect.fnUntraced(function* (tx: Tx, ref = "current", namedProject?: string) {
  const [withId] = yield* sprintsWhere(tx, tx.sql`s.id = ${ref}`)
  if (withId) return yield* Effect.as(requireProject(tx, withId.team_id, withId.project_id), withId)
  if (isUuid(ref)) return yield* notFound("sprint", ref)
  const { id } = yield* resolveProject(tx, parseSprintIdentifier(ref)?.key ?? namedProject)
  const word = ref.trim().toLowerCase()
  if (word !== "current" && word !== "next") return yield* pickSprint(yield* sprintsOf(tx, id), ref)
  const current = yield* ensureSprint(tx, id, "active")
  const next = yield* ensureSprint(tx, id, "planned")
  return word === "next" ? next : current
})

/** For putting something of a project in a sprint. Undefined passes through; null, "" and `none` mean no sprint. */
export const resolveSprintId = Effect.fnUntraced(function* (tx: Tx, projectId: string, ref: string | null | undefined) {
  if (ref === undefined) return undefined
  if (ref === null || /^(none)?$/i.test(ref.trim())) return null
  const sprint = yield* asReference(resolveSprint(tx, ref, projectId))
  if (sprint.project_id === projectId) return sprint.id
  const message = `${sprint.identifier} is a sprint of another project.`
  return yield* new Refused({ code: "bad_sprint", message, hint: "See: chaotic sprint list" })
})
