import * as Effect from "effect/Effect"
import type { Project } from "../../../schemas/chaotic/projects.js"
import { formatName, formatVersion, type Header, lastLine } from "../../../schemas/chaotic/transfer.js"
import { documentCounter } from "../../documents/lookup.js"
import { issueCounter } from "../../projects/projects.js"
import { among } from "../../rows.js"
import type { Db } from "../../Tx.js"
import type { Person } from "../../teams/people.js"
import { type Row, readCounter } from "../bulk.js"
import { handleOf } from "../people.js"
import { forEachPage, isPlacement, readTables, targetOf } from "./shape.js"

/** The names of the team's counters that number a project's things, by table. */
export const countersOf = (project: Project) => ({ issues: issueCounter(project.key), documents: documentCounter })

const headerFor = Effect.fnUntraced(function* (db: Db, project: Project | undefined) {
  const format = { format: formatName, version: formatVersion } as const
  if (project === undefined) return { ...format, scope: "store" } satisfies Header
  const names = countersOf(project)
  const issues = yield* readCounter(db, project.team_id, names.issues)
  const documents = yield* readCounter(db, project.team_id, names.documents)
  return { ...format, scope: "project", key: project.key, counters: { issues, documents } } satisfies Header
})

/** Gives people's names and addresses for their ids, which mean nothing in another store. */
const makeHandles = (db: Db) => {
  const handles = new Map<unknown, string>()
  return Effect.fnUntraced(function* (ids: ReadonlyArray<unknown>) {
    const unknown = new Set(ids.filter((id) => typeof id === "string" && !handles.has(id)).map(String))
    const users = yield* db.sql<Person>`select id, name, email from users where ${among(db, "id", unknown)}`
    for (const user of users) handles.set(user.id, handleOf(user))
    return handles as ReadonlyMap<unknown, string>
  })
}

/** Writes a project, or with none the whole store, as JSON lines. */
export const exportRows = Effect.fnUntraced(function* <E>(
  db: Db,
  project: Project | undefined,
  write: (text: string) => Effect.Effect<unknown, E>
) {
  const tables = yield* readTables(db)
  const handlesOf = makeHandles(db)
  yield* write(`${JSON.stringify(yield* headerFor(db, project))}\n`)
  for (const table of tables.filter(({ inProject }) => inProject || !project)) {
    const columns = table.columns.filter(({ name }) => !isPlacement(table, name, project))
    const peopleIn = (row: Row) => (project ? columns.filter((column) => targetOf(table, column, row) === "users") : [])
    yield* forEachPage(
      db,
      tables,
      table,
      project,
      Effect.fnUntraced(function* (rows) {
        const handles = yield* handlesOf(rows.flatMap((row) => peopleIn(row).map(({ name }) => row[name])))
        const lines = rows.map((row) => {
          const record: Record<string, unknown> = { table: table.name }
          for (const { name } of columns) record[name] = row[name] ?? undefined
          for (const { name } of peopleIn(row)) record[name] = handles.get(row[name])
          return `${JSON.stringify(record)}\n`
        })
        yield* write(lines.join(""))
      })
    )
  }
  yield* write(`${lastLine}\n`)
})
