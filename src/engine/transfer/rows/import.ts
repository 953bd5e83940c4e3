import { SqlError } from "@effect/sql/SqlError"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { Refused } from "../../../schemas/chaotic/errors.js"
import type { Project } from "../../../schemas/chaotic/projects.js"
import { badFile, type Header } from "../../../schemas/chaotic/transfer.js"
import { causeOf } from "../../store/Driver.js"
import type { Db } from "../../Tx.js"
import { type Row, raiseCounters } from "../bulk.js"
import { forEachPiece, reading, recordsOf } from "../lines.js"
import { edgeKey, undoLoops } from "../loops.js"
import type { Remarks } from "../merge.js"
import { indexAll } from "../searchIndex.js"
import { type Incoming, makeRowReader } from "./check.js"
import { openTable, type RowImport } from "./mergeTable.js"
import { makePlacing } from "./placing.js"
import { isPlacement, readTables, type Table } from "./shape.js"
import { travellingSettings } from "./tables.js"

export interface RowTarget {
  /** Absent for a whole store. */
  readonly project?: Project
  readonly mayChangeGates: boolean
}

/** What `chaotic init` alone makes, in an order in which it can be deleted. */
const madeByInit = ["login_links", "counters", "sprints", "projects", "members", "teams", "users", "settings"]

/** Clears a store that nobody has used yet, whose owner and team would clash with the file's. */
const clearIfUnused = Effect.fnUntraced(function* ({ sql }: Db, tables: ReadonlyArray<Table>) {
  const others = [...tables.map(({ name }) => name), "imported_rows"].filter((name) => !madeByInit.includes(name))
  const signsOfUse = [
    ...others.map((name) => `select 1 from ${name}`),
    "select 1 from users where is_agent = 0 and email <> 'owner@localhost'"
  ]
  const used = yield* sql.unsafe(`${signsOfUse.join(" union all ")} limit 1`)
  if (used.length === 0) for (const name of madeByInit) yield* sql`delete from ${sql(name)}`
})

const hasNothing = ({ sql }: Db, project: Project) =>
  Effect.map(
    sql`select 1 from issues where project_id = ${project.id}
      union all select 1 from rituals where project_id = ${project.id} limit 1`,
    (rows) => rows.length === 0
  )

const clash = (error: unknown) =>
  error instanceof SqlError && /^(SQLITE_CONSTRAINT|23)/.test(causeOf(error).code ?? "")
    ? new Refused({
        code: "already_exists",
        message: `The file clashes with what the store holds: ${causeOf(error).message}. Nothing was imported.`,
        hint: "Import it into a new project, or a whole installation into a new store with --store PATH."
      })
    : undefined

/** Merges an export into a project or a store, table by table. Succeeds with the counts of each table in the file. */
export const importRows = Effect.fnUntraced(
  function* (
    db: Db,
    path: string,
    header: Header,
    { project, mayChangeGates }: RowTarget,
    remarks: Remarks,
    onProgress: (records: number) => void
  ) {
    const tables = yield* readTables(db)
    const ids = new Map<string, Set<string>>()
    const present = (table: string) => ids.get(table) ?? (ids.set(table, new Set()).get(table) as Set<string>)
    if (project) present("teams").add(project.team_id)
    else yield* clearIfUnused(db, tables)
    const placing =
      project && header.scope === "project"
        ? yield* makePlacing(db, project, header, tables, present, remarks)
        : undefined

    const toIndex = { created: [] as Array<string>, updated: [] as Array<string> }
    const added = { blocks: new Set<string>(), parents: new Set<string>() }
    const onWrite: RowImport["onWrite"] = ({ name }, cells, written, isNew) => {
      if (name === "relations" && written.relation_type === "blocks") {
        added.blocks.add(edgeKey(`${cells.issue_id}`, `${cells.related_issue_id}`))
      }
      if (name !== "issues") return
      if (written.parent_id) added.parents.add(edgeKey(`${cells.id}`, `${written.parent_id}`))
      if ("title" in written || "description" in written) toIndex[isNew ? "created" : "updated"].push(`${cells.id}`)
    }
    const isUnused = project !== undefined && (yield* hasNothing(db, project))
    const context: RowImport = {
      ...{ db, tables, project, placing, present, remarks, onWrite, isUnused },
      inFile: new Set(),
      mayChangeGates: mayChangeGates || isUnused
    }

    const placementIn = (table: Table): Row => {
      const values: Row = { mailed_at: db.now }
      if (project) Object.assign(values, project, { project_id: project.id })
      return Object.fromEntries(
        table.columns.flatMap(({ name }) => (isPlacement(table, name, project) ? [[name, values[name] ?? null]] : []))
      )
    }

    const records: Record<string, { created: number; updated: number; unchanged: number }> = {}
    const ahead = tables.filter(({ inProject }) => inProject || !project)
    let open: (Effect.Effect.Success<ReturnType<typeof openTable>> & { readonly table: Table }) | undefined
    /** Opens the tables up to this one in turn, since the file may refer to rows of those that it has none of. */
    const advanceTo = Effect.fnUntraced(function* (name: unknown) {
      while (open?.table.name !== name) {
        if (open) {
          const counts = yield* open.close
          if (Object.values(counts).some(Boolean)) records[open.table.name] = counts
        }
        const table = ahead.shift()
        open = table && { table, ...(yield* openTable(context, table)) }
      }
    })

    const mergeRun = Effect.fnUntraced(function* (batch: ReadonlyArray<Incoming>) {
      if (open === undefined) return
      const { table, merge } = open
      const rows = batch.map(({ cells }) => cells)
      if (table.name === "counters") {
        // A counter only ever rises, whoever has used it since.
        return yield* raiseCounters(
          db,
          rows.filter(({ team_id }) => present("teams").has(`${team_id}`))
        )
      }
      yield* merge(
        batch.filter(({ cells }) => table.name !== "settings" || travellingSettings.includes(`${cells.name}`))
      )
    })

    let count = 0
    yield* forEachPiece(
      recordsOf(path),
      Effect.fnUntraced(function* (piece) {
        const runs = Arr.isNonEmptyArray(piece) ? Arr.groupWith(piece, (a, b) => a.value.table === b.value.table) : []
        for (const run of runs) {
          const [{ row, value }] = run
          const table = [open?.table, ...ahead].find((table) => table && table.name === value.table)
          if (table === undefined) {
            return yield* badFile(row, "this record's table is unknown or out of order.", "Export it again.")
          }
          yield* advanceTo(table.name)
          yield* mergeRun(yield* reading(() => run.map(makeRowReader(table, placementIn(table)))))
        }
        count += piece.length
        onProgress(count)
      })
    )
    yield* advanceTo(undefined)

    if (placing) yield* placing.finish
    yield* undoLoops(db, added, remarks, project?.team_id)
    yield* indexAll(db, toIndex.created, true)
    yield* indexAll(db, toIndex.updated, false)
    return records
  },
  Effect.mapError((error) => clash(error) ?? error)
)
