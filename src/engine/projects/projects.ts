import type { Fragment } from "@effect/sql/Statement"
import * as Effect from "effect/Effect"
import { noProject, ofAnotherTeam, Refused } from "../../schemas/chaotic/errors.js"
import { pickProject } from "../../schemas/chaotic/names.js"
import type { Project } from "../../schemas/chaotic/projects.js"
import { uuid } from "../../schemas/uuid.js"
import { canReach, requireProject } from "../access.js"
import { notice } from "../events/notices.js"
import { among, insert, theOnly } from "../rows.js"
import type { Db, InputTo, Tx } from "../Tx.js"
import { resolveTeamId } from "../teams/teams.js"

type Switches = "human_rituals_required" | "require_estimate_on_claim"

/** The name of the team's counter that numbers the issues under a project key. */
export const issueCounter = (key: string) => `issue:${key}`

const projectsWhere = ({ sql }: Db, condition: Fragment) =>
  Effect.map(
    sql<Omit<Project, Switches> & Record<Switches, number>>`
      select p.*, coalesce(c.value, 0) as issue_count
      from projects p left join counters c on c.team_id = p.team_id and c.name = ${issueCounter("")} || p.key
      where ${condition} order by p.created_at, p.key`,
    (rows) =>
      rows.map(
        (row): Project => ({
          ...row,
          human_rituals_required: row.human_rituals_required === 1,
          require_estimate_on_claim: row.require_estimate_on_claim === 1
        })
      )
  )

export const loadProject = (db: Db, id: string) => theOnly(projectsWhere(db, db.sql`p.id = ${id}`))

/** The projects within the caller's reach, in one team or in all. */
export const projectsOf = (tx: Tx, teamId?: string) =>
  Effect.map(projectsWhere(tx, among(tx, "p.team_id", teamId ? [teamId] : tx.caller.roles.keys())), (projects) =>
    projects.filter(({ team_id, id }) => canReach(tx, team_id, id))
  )

/** The named project; else the session's; else the only one that the caller could mean. */
export const resolveProject = Effect.fnUntraced(function* (tx: Tx, named?: string, namedTeam?: string) {
  const ref = named ?? tx.session.project ?? tx.caller.onlyProjectId
  const [withId] = ref === undefined ? [] : yield* projectsWhere(tx, tx.sql`p.id = ${ref}`)
  if (withId) return yield* Effect.as(requireProject(tx, withId.team_id, withId.id), withId)

  const team = namedTeam ?? tx.session.team
  const candidates = yield* projectsOf(tx, team && (yield* resolveTeamId(tx, team)))
  if (ref !== undefined) return yield* pickProject(candidates, ref)
  const [only, ...others] = candidates
  return tx.session.soleProject && only && others.length === 0 ? only : yield* noProject()
})

export const resolveProjectOfTeam = (tx: Tx, teamId: string, named?: string) =>
  Effect.filterOrFail(
    resolveProject(tx, named, teamId),
    ({ team_id }) => team_id === teamId,
    ({ key }) => ofAnotherTeam(key)
  )

export const noticeProject = (db: Db, type: string, project: Project) =>
  notice(db, { team_id: project.team_id, project_id: project.id }, "project", type, project)

export const addProject = Effect.fnUntraced(function* (
  db: Db,
  team_id: string,
  project: Omit<InputTo<"projects", "create">, "team">
) {
  if ((yield* db.sql`select 1 from projects where team_id = ${team_id} and key = ${project.key}`).length > 0) {
    const message = `A project with the key ${project.key} already exists.`
    return yield* new Refused({
      code: "already_exists",
      message,
      hint: `Use it with: chaotic project use ${project.key}`
    })
  }
  const id = uuid()
  yield* insert(db, "projects", { id, team_id, ...project, created_at: db.now, updated_at: db.now })
  return yield* Effect.tap(loadProject(db, id), (made) => noticeProject(db, "created", made))
})
