import * as Effect from "effect/Effect"
import type { Project } from "../../../schemas/chaotic/projects.js"
import type { Header } from "../../../schemas/chaotic/transfer.js"
import { among } from "../../rows.js"
import type { Db } from "../../Tx.js"
import { makeNumbering, type Row, raiseCounters, readCounter } from "../bulk.js"
import { derivedId, type Remarks } from "../merge.js"
import { makePeople } from "../people.js"
import type { Incoming } from "./check.js"
import { countersOf } from "./export.js"
import { hasColumn, type Table, targetOf } from "./shape.js"

/** The ids of the rows that the import may refer to, by table. */
export type Present = (table: string) => Set<string>

/**
 * Fits a project's export into a project here. Rows keep their ids and numbers where those are free, and can never
 * come to refer to another project's rows, whatever the file says.
 */
export const makePlacing = Effect.fnUntraced(function* (
  db: Db,
  project: Project,
  header: Extract<Header, { scope: "project" }>,
  tables: ReadonlyArray<Table>,
  present: Present,
  remarks: Remarks
) {
  const people = yield* makePeople(db, project.team_id)
  const referenced = new Set(tables.flatMap(({ columns }) => columns.map(({ references }) => references)))
  const localIds = new Map<string, string>()
  const renamed = new Map<unknown, string>()
  const counters = yield* Effect.forEach(["issues", "documents"] as const, (table) => {
    const name = countersOf(project)[table]
    return Effect.map(readCounter(db, project.team_id, name), (last) => ({
      table,
      name,
      numbering: makeNumbering(last, header.counters[table])
    }))
  })
  const localId = (table: string, id: string) => localIds.get(`${table} ${id}`) ?? id

  /** An id that is another project's gives way to one derived from it, now and at each later import. */
  const resolve = Effect.fnUntraced(function* (table: string, ids: ReadonlySet<string>) {
    const copies = new Map([...ids].map((id) => [id, derivedId(project.id, id)]))
    const found = yield* db.sql<{ id: string; owner: string | null }>`
      select id, ${ownerOf(table)} as owner from ${db.sql(table)} where ${among(db, "id", [...ids, ...copies.values()])}`
    const owners = new Map(found.map(({ id, owner }) => [id, owner]))
    const isOurs = (id: string) => owners.get(id) === (table === "labels" ? project.team_id : project.id)
    for (const [id, copy] of copies) {
      const isTaken = owners.has(id) && !isOurs(id)
      localIds.set(`${table} ${id}`, isTaken || (owners.has(copy) && isOurs(copy)) ? copy : id)
    }
  })

  const ownerOf = (table: string) =>
    db.sql.literal(
      { labels: "team_id", intents: "(select project_id from issues where issues.id = intents.issue_id)" }[table] ??
        "project_id"
    )

  /** Each of a row's cells that holds an id or a person, with the table that it points at. */
  const pointers = (table: Table, cells: Row) =>
    table.columns.flatMap((column) => {
      const target = column.name === "id" && referenced.has(table.name) ? table.name : targetOf(table, column, cells)
      const value = cells[column.name]
      return target && target !== "teams" && target !== "projects" && typeof value === "string"
        ? [{ column: column.name, target, value }]
        : []
    })

  return {
    /** Rewrites the rows' ids and people as they are here. */
    translate: Effect.fnUntraced(function* (table: Table, batch: ReadonlyArray<Incoming>) {
      const rows = batch.map(({ cells }) => ({ cells, pointers: pointers(table, cells) }))
      const unknown = new Map<string, Set<string>>()
      for (const { target, value } of rows.flatMap((row) => row.pointers)) {
        if (target === "users" || localIds.has(`${target} ${value}`)) continue
        unknown.set(target, (unknown.get(target) ?? new Set<string>()).add(value))
      }
      for (const [target, ids] of unknown) yield* resolve(target, ids)

      for (const { cells, pointers } of rows) {
        let isCopy = false
        for (const { column, target, value } of pointers) {
          const id = target === "users" ? people.idOf(value) : localId(target, value)
          if (target === "users") present("users").add(id)
          else isCopy ||= id !== value && id === derivedId(project.id, value)
          cells[column] = id
        }
        if (isCopy && !referenced.has(table.name) && cells.id) cells.id = derivedId(project.id, `${cells.id}`)
        if (typeof cells.label_ids === "string") {
          cells.label_ids = cells.label_ids.replace(/\S+/g, (id) => localId("labels", id))
        }
        if (hasColumn(table, "issue_identifier")) {
          cells.issue_identifier = renamed.get(cells.issue_id) ?? cells.issue_identifier ?? null
        }
      }
      yield* people.save
    }),

    /** Makes what refers to a row of the file refer to the row here that it turned out to be. */
    alias: (table: Table, { id, cells }: Incoming, hereId: string) => {
      localIds.set(`${table.name} ${id}`, hereId)
      cells.id = hereId
    },

    /** Gives a new issue or document its number. */
    number: (table: Table, incoming: Incoming) => {
      const { cells } = incoming
      const asked = Number(cells.number)
      const number = counters.find((counter) => counter.table === table.name)?.numbering.take(asked)
      if (number === undefined) return
      cells.number = number
      if (number !== asked) remarks.warn(incoming, "renumbered", `Its number is taken here, so it is now ${number}.`)
      const identifier = `${project.key}-${number}`
      if (table.name !== "issues" || cells.identifier === identifier) return
      cells.source_id ??= cells.identifier ?? null
      cells.identifier = identifier
      renamed.set(cells.id, identifier)
    },

    finish: Effect.suspend(() =>
      raiseCounters(
        db,
        counters
          .map(({ name, numbering }) => ({ team_id: project.team_id, name, value: numbering.highest() }))
          .filter(({ value }) => value > 0)
      )
    )
  }
})

export type Placing = Effect.Effect.Success<ReturnType<typeof makePlacing>>
