import type { Fragment } from "@effect/sql/Statement"
import * as Effect from "effect/Effect"
import type { Document } from "../../schemas/chaotic/documents.js"
import { isUuid, pickDocument } from "../../schemas/chaotic/names.js"
import { requireProject, requireTeam, withinReach } from "../access.js"
import { labelsByHolder } from "../labels/labels.js"
import { among, theOnly } from "../rows.js"
import type { Db, Tx } from "../Tx.js"
import { resolveTeamId } from "../teams/teams.js"
import { documentIdentifier, lastUpdatedFirst } from "./links.js"

/** The name of the team's counter that numbers its documents. */
export const documentCounter = "document"

const documentsWhere = Effect.fnUntraced(function* (db: Db, condition: Fragment) {
  const { sql } = db
  const rows = yield* sql<Omit<Document, "labels">>`
    select d.id, ${sql.literal(documentIdentifier)}, d.team_id, d.author_id, u.name as author_name, d.project_id,
      d.sprint_id, d.title, d.content, d.icon, d.created_at, d.updated_at
    from documents d join users u on u.id = d.author_id where ${condition} ${sql.literal(lastUpdatedFirst)}`
  const labels = yield* labelsByHolder(db, "document", rows)
  return rows.map((row): Document => ({ ...row, labels: labels.get(row.id) ?? [] }))
})

export const loadDocument = (db: Db, id: string) => theOnly(documentsWhere(db, db.sql`d.id = ${id}`))

export const loadDocuments = (db: Db, named: ReadonlyArray<{ readonly id: string }>) =>
  documentsWhere(
    db,
    among(
      db,
      "d.id",
      named.map(({ id }) => id)
    )
  )

/** The names of the team's documents within reach, which is enough to choose among them without reading any content. */
export const documentNames = (tx: Tx, teamId: string, conditions: ReadonlyArray<Fragment> = []) =>
  tx.sql<{ id: string; identifier: string; title: string }>`
    select d.id, ${tx.sql.literal(documentIdentifier)}, d.title from documents d
    where ${tx.sql.and([withinReach(tx, "d", teamId), ...conditions])} ${tx.sql.literal(lastUpdatedFirst)}`

/** A number wins over any title, so it is found by its index without reading the others' names. */
const candidatesFor = Effect.fnUntraced(function* (tx: Tx, teamId: string, ref: string) {
  const number = /^D-([1-9]\d{0,8})$/i.exec(ref)?.[1]
  const numbered = number ? yield* documentNames(tx, teamId, [tx.sql`d.number = ${Number(number)}`]) : []
  return numbered.length > 0 ? numbered : yield* documentNames(tx, teamId)
})

export const resolveDocument = Effect.fnUntraced(function* (tx: Tx, typed: string) {
  const ref = typed.trim()
  const [withId] = isUuid(ref) ? yield* documentsWhere(tx, tx.sql`d.id = ${ref}`) : []
  if (withId) {
    const { team_id, project_id } = withId
    return yield* Effect.as(project_id ? requireProject(tx, team_id, project_id) : requireTeam(tx, team_id), withId)
  }
  const candidates = isUuid(ref) ? [] : yield* candidatesFor(tx, yield* resolveTeamId(tx), ref)
  return yield* loadDocument(tx, (yield* pickDocument(candidates, ref)).id)
})
