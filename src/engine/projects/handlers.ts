import * as Effect from "effect/Effect"
import { Forbidden } from "../../schemas/chaotic/errors.js"
import { paged } from "../../schemas/chaotic/fields.js"
import type { Project } from "../../schemas/chaotic/projects.js"
import { asReference, requireAdmin, requirePerson } from "../access.js"
import { recordProjectDeletion } from "../events/deletions.js"
import { update } from "../rows.js"
import type { Handlers, InputTo, Tx } from "../Tx.js"
import { resolveUserId } from "../teams/people.js"
import { resolveTeamId } from "../teams/teams.js"
import { requireUnchanged } from "../unchanged.js"
import { addProject, loadProject, noticeProject, projectsOf, resolveProject } from "./projects.js"

/** Whether the changes would let through work that the project's rules now stop. */
const loosensRules = (project: Project, changes: InputTo<"projects", "update">) =>
  (project.human_rituals_required && changes.human_rituals_required === false) ||
  (project.require_estimate_on_claim && changes.require_estimate_on_claim === false) ||
  (project.unestimated_handling === "block_until_estimated" && changes.unestimated_handling === "default_one_point") ||
  (changes.default_sprint_budget !== undefined &&
    (changes.default_sprint_budget ?? Infinity) > (project.default_sprint_budget ?? Infinity))

const resolveLead = (tx: Tx, teamId: string, lead: string | null | undefined) =>
  lead ? asReference(resolveUserId(tx, teamId, lead)) : Effect.succeed(lead)

export const changeProject = Effect.fnUntraced(function* (
  tx: Tx,
  project: Project,
  changes: Omit<InputTo<"projects", "update">, "project" | "expected">
) {
  if (loosensRules(project, changes)) yield* requirePerson(tx, "loosen a project's rules or raise its budget")
  const lead_id = yield* resolveLead(tx, project.team_id, changes.lead_id)
  yield* update(tx, "projects", project.id, { ...changes, lead_id, updated_at: tx.now })
})

export const handlers: Handlers<"projects"> = {
  list: Effect.fnUntraced(function* (tx, input) {
    return paged(yield* projectsOf(tx, yield* resolveTeamId(tx, input.team)), input)
  }),

  get: (tx, { project }) => resolveProject(tx, project),

  create: Effect.fnUntraced(function* (tx, { team, ...project }) {
    const teamId = yield* resolveTeamId(tx, team)
    if (tx.caller.onlyProjectId) {
      return yield* new Forbidden({ code: "forbidden", message: "An agent of one project cannot make another." })
    }
    return yield* addProject(tx, teamId, { ...project, lead_id: yield* resolveLead(tx, teamId, project.lead_id) })
  }),

  update: Effect.fnUntraced(function* (tx, { project: ref, expected, ...changes }) {
    const project = yield* resolveProject(tx, ref)
    yield* requireUnchanged(project.key, project, expected)
    yield* changeProject(tx, project, changes)
    return yield* Effect.tap(loadProject(tx, project.id), (changed) => noticeProject(tx, "updated", changed))
  }),

  delete: Effect.fnUntraced(function* (tx, input) {
    const project = yield* resolveProject(tx, input.project)
    yield* requireAdmin(tx, project.team_id, "delete a project")
    yield* requirePerson(tx, "delete a project")
    yield* noticeProject(tx, "deleted", project)
    yield* recordProjectDeletion(tx, project)
    yield* tx.sql`delete from projects where id = ${project.id}`
    return project
  })
}
