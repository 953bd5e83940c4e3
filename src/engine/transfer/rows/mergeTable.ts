import * as Effect from "effect/Effect"
import type { Project } from "../../../schemas/chaotic/projects.js"
import type { Db } from "../../Tx.js"
import { type Cell, insertAll, type Row, setParents } from "../bulk.js"
import { decide, fingerprint, type Remarks } from "../merge.js"
import type { Incoming } from "./check.js"
import type { Placing, Present } from "./placing.js"
import { type Column, forEachPage, isPlacement, type Table } from "./shape.js"

/** What every table of one import of an export works with. */
export interface RowImport {
  readonly db: Db
  readonly tables: ReadonlyArray<Table>
  /** Absent when a whole store is imported, as `placing` is. */
  readonly project: Project | undefined
  readonly placing: Placing | undefined
  readonly present: Present
  /** The ids of the rows that the file has, which own its links. */
  readonly inFile: Set<string>
  readonly mayChangeGates: boolean
  /** Whether the project has nothing yet, and so takes the file's name and settings. */
  readonly isUnused: boolean
  readonly remarks: Remarks
  /** Told of each row that is written, with the cells that were. */
  readonly onWrite: (table: Table, cells: Row, written: Row, isNew: boolean) => void
}

/** These are settled when a row is first written here. */
const fixedColumns = new Set(["id", "number", "identifier", "source_id"])

/** A project has one active sprint, and the one that it already has wins. */
const keepActiveSprint = Effect.fnUntraced(function* ({ db, remarks }: RowImport, incoming: Incoming, written: Row) {
  if (written.status !== "active") return
  const [active] = yield* db.sql<{ name: string }>`
    select name from sprints where project_id = ${incoming.cells.project_id ?? null} and status = 'active'`
  if (active === undefined) return
  Object.assign(written, { status: "planned", limbo: 0 })
  remarks.warn(incoming, "edited_here", `${active.name} is active here, so this sprint is planned.`)
})

/** Loads what the store has of a table, and gives the way to merge the file's rows into it. */
export const openTable = Effect.fnUntraced(function* (context: RowImport, table: Table) {
  const { db, project, placing, present, remarks } = context
  const { sql } = db
  const scope = { scope: project?.id ?? "", table_name: table.name }
  const merged = table.columns.filter(
    ({ name }) =>
      table.kind !== "log" &&
      !fixedColumns.has(name) &&
      !table.identity.includes(name) &&
      !isPlacement(table, name, project)
  )
  const keyOf = (cells: Row) => JSON.stringify(table.identity.map((name) => cells[name]))
  const whereKey = (key: string) =>
    sql.and((JSON.parse(key) as Array<Cell>).map((value, index) => sql`${sql(`${table.identity[index]}`)} = ${value}`))
  const printOf = (cells: Row) => JSON.stringify(merged.map(({ name }) => fingerprint(cells[name])))
  const isReferenced = context.tables.some(({ columns }) => columns.some(({ references }) => references === table.name))

  const here = new Map<string, string>()
  const idsByKey = new Map<string, string>()
  const namesakes = new Map<Cell | undefined, string>()
  // A ritual that was deleted keeps its name, which another may then take.
  const nameOf = (cells: Row) => (table.namesake && cells.is_active !== 0 ? cells[table.namesake] : undefined)
  yield* forEachPage(db, context.tables, table, project, (rows) =>
    Effect.sync(() => {
      for (const row of rows) {
        here.set(keyOf(row), printOf(row))
        if (isReferenced) present(table.name).add(`${row.id}`)
        if (isReferenced && table.kind === "link") idsByKey.set(keyOf(row), `${row.id}`)
        if (nameOf(row) !== undefined) namesakes.set(nameOf(row), `${row.id}`)
      }
    })
  )
  const stored = yield* sql<{ row_key: string; baseline: string }>`
    select row_key, baseline from imported_rows where scope = ${scope.scope} and table_name = ${table.name}`
  const baselines = new Map(stored.map(({ row_key, baseline }) => [row_key, baseline]))

  const counts = { created: 0, updated: 0, unchanged: 0 }
  const seen = new Set<string>()
  const parentColumn = table.columns.find(({ references }) => references === table.name)?.name
  const parents = new Map<string, { readonly parent: string; readonly incoming: Incoming }>()

  const dangling = ({ row, id }: Incoming, column: string) =>
    remarks.warn({ row, id }, "dangling", `Its ${column} names something that is not there, and was left empty.`)

  /** Empties what points at nothing, or says which column makes that impossible. */
  const missingOwner = (incoming: Incoming) => {
    const isMissing = ({ name, references }: Column) =>
      references !== null &&
      references !== table.name &&
      incoming.cells[name] !== null &&
      !present(references).has(`${incoming.cells[name]}`)
    const missing = table.columns.filter(isMissing)
    const owner = missing.find(({ isRequired, cascades }) => isRequired || cascades)
    for (const { name } of owner ? [] : missing) {
      dangling(incoming, name)
      incoming.cells[name] = null
    }
    return owner?.name
  }

  /** A parent may come later in the file, so it is set when the table is done. */
  const withoutParent = (incoming: Incoming, cells: Row) => {
    const parent = parentColumn && cells[parentColumn]
    if (!parentColumn || typeof parent !== "string") return cells
    parents.set(`${incoming.cells.id}`, { parent, incoming })
    return { ...cells, [parentColumn]: null }
  }

  const changesTo = (incoming: Incoming, print: string, ours: string, baseline: string | undefined) => {
    const [theirs, mine, base] = [print, ours, baseline ?? "[]"].map((text) => JSON.parse(text) as Array<Cell>)
    // A release that adds a column makes the earlier baselines useless.
    const hasBase = base?.length === merged.length
    const changes: Row = {}
    const conflicts: Array<string> = []
    merged.forEach(({ name }, index) => {
      const verdict = decide(theirs?.[index] ?? null, mine?.[index] ?? null, hasBase ? base[index] : undefined)
      if (verdict === "take") changes[name] = incoming.cells[name] ?? null
      if (verdict === "conflict" && !/^(created|updated)_at$/.test(name)) conflicts.push(name)
    })
    if (conflicts.length > 0) remarks.conflict(incoming, conflicts)
    return changes
  }

  const merge = Effect.fnUntraced(function* (batch: ReadonlyArray<Incoming>) {
    if (placing) yield* placing.translate(table, batch)
    const inserts: Array<Row> = []
    const ledger: Array<Row> = []
    for (const incoming of batch) {
      const { cells } = incoming
      const twin = idsByKey.get(keyOf(cells)) ?? (here.has(keyOf(cells)) ? undefined : namesakes.get(nameOf(cells)))
      if (twin) placing?.alias(table, incoming, twin)
      const key = keyOf(cells)
      if (seen.has(key)) {
        remarks.skip(incoming, "duplicate_id", "The file has it twice.")
        continue
      }
      seen.add(key)
      if (isReferenced) context.inFile.add(`${cells.id}`)
      const ours = here.get(key)
      const baseline = baselines.get(key) ?? (table.name === "projects" && context.isUnused ? ours : undefined)
      if (ours === undefined && baseline !== undefined) {
        remarks.deletedHere(incoming)
        continue
      }
      const print = printOf(cells)
      const owner = ours === undefined || print !== ours ? missingOwner(incoming) : undefined
      if (owner) {
        remarks.skip(incoming, "dangling", `Its ${owner} names something that is not there.`)
        continue
      }

      const changes = ours === undefined || print === ours ? {} : changesTo(incoming, print, ours, baseline)
      if (table.name === "sprints") yield* keepActiveSprint(context, incoming, ours === undefined ? cells : changes)
      if (ours === undefined) {
        placing?.number(table, incoming)
        if (isReferenced) present(table.name).add(`${cells.id}`)
        inserts.push(withoutParent(incoming, cells))
        context.onWrite(table, cells, cells, true)
        counts.created++
      } else if (Object.keys(changes).length === 0) {
        counts.unchanged++
      } else if (table.isGate && !context.mayChangeGates) {
        remarks.skip(incoming, "person_required", "Changing it lifts a gate, which only a person can do.")
        continue
      } else {
        context.onWrite(table, cells, changes, false)
        yield* sql`update ${sql(table.name)} set ${sql.update(withoutParent(incoming, changes))} where ${whereKey(key)}`
        counts.updated++
      }
      if (table.kind !== "log" && print !== baselines.get(key)) ledger.push({ ...scope, row_key: key, baseline: print })
    }
    yield* insertAll(db, table.name, inserts)
    const onRepeat = "on conflict (scope, table_name, row_key) do update set baseline = excluded.baseline"
    yield* insertAll(db, "imported_rows", ledger, onRepeat)
  })

  const close = Effect.gen(function* () {
    const found = new Map<string, string>()
    for (const [id, { parent, incoming }] of parents) {
      if (present(table.name).has(parent)) found.set(id, parent)
      else dangling(incoming, `${parentColumn}`)
    }
    if (parentColumn) yield* setParents(db, table.name, parentColumn, found)

    for (const key of table.kind === "link" ? baselines.keys() : []) {
      // Another project's export, imported here before, is not this file's to undo.
      if (seen.has(key) || !context.inFile.has(JSON.parse(key)[0])) continue
      yield* sql`delete from imported_rows where scope = ${scope.scope} and table_name = ${table.name} and row_key = ${key}`
      yield* sql`delete from ${sql(table.name)} where ${whereKey(key)}`
      if (here.has(key)) counts.updated++
    }
    return counts
  })

  return { merge, close }
})
