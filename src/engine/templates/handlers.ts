import type { Fragment } from "@effect/sql/Statement"
import * as Effect from "effect/Effect"
import { Refused } from "../../schemas/chaotic/errors.js"
import { paged } from "../../schemas/chaotic/fields.js"
import { pickTemplate } from "../../schemas/chaotic/names.js"
import { findPack, packNotFound } from "../../schemas/chaotic/packs.js"
import type { Template } from "../../schemas/chaotic/templates.js"
import { uuid } from "../../schemas/uuid.js"
import { requireAdmin, requireTeam } from "../access.js"
import { handlers as projects } from "../projects/handlers.js"
import { loadProject, resolveProjectOfTeam } from "../projects/projects.js"
import { insert, theOnly } from "../rows.js"
import type { Db, Handlers, Tx } from "../Tx.js"
import { resolveTeamId } from "../teams/teams.js"
import { applyTemplate } from "./apply.js"
import { snapshotOf } from "./snapshot.js"

const templatesWhere = ({ sql }: Db, condition: Fragment) =>
  Effect.map(
    sql<Omit<Template, "body"> & { body: string }>`select * from templates where ${condition} order by name`,
    (rows) => rows.map((row): Template => ({ ...row, body: JSON.parse(row.body) }))
  )

const templatesOf = (db: Db, teamId: string) => templatesWhere(db, db.sql`team_id = ${teamId}`)

const resolveTemplate = Effect.fnUntraced(function* (tx: Tx, ref: string, team?: string) {
  const [withId] = yield* templatesWhere(tx, tx.sql`id = ${ref}`)
  if (withId) return yield* Effect.as(requireTeam(tx, withId.team_id), withId)
  return yield* pickTemplate(yield* templatesOf(tx, yield* resolveTeamId(tx, team)), ref)
})

const addTemplate = Effect.fnUntraced(function* (
  tx: Tx,
  team_id: string,
  { name, description, body }: Pick<Template, "name" | "body"> & { readonly description?: string | null }
) {
  yield* requireAdmin(tx, team_id, "save a template")
  if ((yield* tx.sql`select 1 from templates where team_id = ${team_id} and name = ${name}`).length > 0) {
    const message = `A template named ${name} already exists.`
    const hint = `Choose another name, or first run: chaotic template delete ${name}`
    return yield* new Refused({ code: "already_exists", message, hint })
  }
  const id = uuid()
  const times = { created_at: tx.now, updated_at: tx.now }
  yield* insert(tx, "templates", { id, team_id, name, description, body: JSON.stringify(body), ...times })
  return yield* theOnly(templatesWhere(tx, tx.sql`id = ${id}`))
})

export const handlers: Handlers<"templates"> = {
  list: Effect.fnUntraced(function* (tx, { team }) {
    return paged(yield* templatesOf(tx, yield* resolveTeamId(tx, team)), {})
  }),

  get: (tx, { template }) => resolveTemplate(tx, template),

  create: (tx, template) => Effect.flatMap(resolveTeamId(tx, template.team), (id) => addTemplate(tx, id, template)),

  snapshot: Effect.fnUntraced(function* (tx, input) {
    const teamId = yield* resolveTeamId(tx, input.team)
    const body = yield* snapshotOf(tx, yield* resolveProjectOfTeam(tx, teamId, input.project))
    return yield* addTemplate(tx, teamId, { ...input, body })
  }),

  delete: Effect.fnUntraced(function* (tx, input) {
    const { id, name, team_id } = yield* resolveTemplate(tx, input.template)
    yield* requireAdmin(tx, team_id, "delete a template")
    yield* tx.sql`delete from templates where id = ${id}`
    return { deleted: true, id, name }
  }),

  apply: Effect.fnUntraced(function* (tx, input) {
    const template = yield* resolveTemplate(tx, input.template)
    return yield* applyTemplate(tx, template, yield* resolveProjectOfTeam(tx, template.team_id, input.project), input)
  }),

  startProject: Effect.fnUntraced(function* (tx, { template: ref, ...input }) {
    const team = yield* resolveTeamId(tx, input.team)
    const saved = yield* Effect.catchTag(resolveTemplate(tx, ref, team), "NotFound", () => Effect.succeed(undefined))
    const template =
      saved ?? (yield* addTemplate(tx, team, findPack(ref) ?? (yield* packNotFound("template or starter pack", ref))))
    const project = yield* projects.create(tx, { ...input, team })
    const report = yield* applyTemplate(tx, template, project, { update_all: true })
    return { project: yield* loadProject(tx, project.id), report }
  })
}
