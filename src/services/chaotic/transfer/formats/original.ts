import Database from "better-sqlite3"
import * as Predicate from "effect/Predicate"
import { sha256 } from "../../../../engine/accounts/secrets.js"
import type { Cell, Row } from "../../../../engine/transfer/bulk.js"
import type { Remarks } from "../../../../engine/transfer/merge.js"
import { tableRules } from "../../../../engine/transfer/rows/tables.js"
import { faultOfConditions } from "../../../../schemas/chaotic/conditions.js"
import { normalTime } from "../../../../schemas/chaotic/fields.js"
import { numberInSprintName } from "../../../../schemas/chaotic/gateNames.js"
import { badFile } from "../../../../schemas/chaotic/transfer.js"
import {
  deletedUserId,
  derivedRows,
  enumColumns,
  needsDeletedUser,
  type OriginalTable,
  originalTables
} from "./originalTables.js"

const epoch = "1970-01-01"
const deletedUser = {
  id: deletedUserId,
  email: "deleted@imported.invalid",
  name: "Deleted user",
  is_active: 0,
  created_at: epoch,
  updated_at: epoch
}

const queryFor = (table: OriginalTable, columns: ReadonlyArray<unknown>) => {
  const copied = table.copied.split(/\s+/).filter((name) => columns.includes(name))
  const computed = Object.entries({ ...table.computed, left_out_because: table.leftOutBecause ?? "null" })
  const selected = [...copied.map((name) => `t."${name}"`), ...computed.map(([name, value]) => `${value} as "${name}"`)]
  return `select ${selected} from ${table.from ?? table.table} t order by ${table.order ?? "t.created_at"}, t.rowid`
}

/** The original's sprints have only names, and a project can have several that are active. */
const numberSprints = (sprints: ReadonlyArray<Row>, remarks: Remarks) => {
  const taken = new Set<string>()
  const isFirst = ({ project_id }: Row, claim: Cell) => taken.size < taken.add(`${project_id} ${claim}`).size
  for (const sprint of sprints) {
    const number = numberInSprintName(`${sprint.name}`)
    if (number && isFirst(sprint, number)) sprint.number = number
  }
  for (const sprint of sprints) {
    for (let number = 1; sprint.number === undefined; number++) if (isFirst(sprint, number)) sprint.number = number
    if (`${sprint.status}`.toLowerCase() !== "active" || isFirst(sprint, "active")) continue
    Object.assign(sprint, { status: "planned", limbo: 0 })
    remarks.warn({ row: `sprints ${sprint.id}` }, "second_active", "An older sprint is active too, so this is planned.")
  }
  return sprints
}

/** The original accepts conditions that it cannot evaluate. A gate must not open because of one. */
const usableConditions = (ritual: Row, remarks: Remarks) => {
  const { conditions } = ritual
  if (typeof conditions !== "string" || ["", "null"].includes(conditions)) return null
  let fault: string | undefined = "they are not a JSON object"
  try {
    const parsed: unknown = JSON.parse(conditions)
    if (Predicate.isRecord(parsed)) fault = faultOfConditions(parsed)
  } catch {
    // The fault stands.
  }
  if (fault === undefined) return conditions
  const message = `${ritual.name} now always applies, since its conditions ${conditions} cannot be used: ${fault}.`
  remarks.warn({ row: `rituals ${ritual.id}` }, "bad_conditions", message)
  return null
}

const inOurWords = (table: string, row: Row, remarks: Remarks) => {
  for (const name in row) if (enumColumns.has(name)) row[name] = row[name]?.toString().toLowerCase() ?? null
  if (table === "rituals") row.conditions = usableConditions(row, remarks)
  for (const name of table === "events" ? ["old_value", "new_value"] : []) {
    const value = row[name]
    if (typeof value !== "string" || `${row.activity_type}`.startsWith("ritual_")) continue
    if (enumColumns.has(`${row.field_name}`)) row[name] = value.toLowerCase()
    if (row.field_name === "due_date") row[name] = normalTime(value) ?? value
  }
  return row
}

function* recordsIn(database: Database.Database, path: string, remarks: Remarks) {
  const columnsOf = (table: string) => database.prepare("select name from pragma_table_info(?)").pluck().all(table)
  if (columnsOf("workgate_format").length > 0) {
    const hint = `Restore it with chaotic restore, or move it with: chaotic export --all --store ${path} -o FILE`
    throw badFile(null, `${path} is a workgate store, not an export.`, hint)
  }
  if (!columnsOf("users").includes("hashed_password") || !columnsOf("issues").includes("identifier")) {
    throw badFile(null, `${path} is not the original server's database.`, "For beads, import what bd export writes.")
  }
  const present = originalTables.filter(({ table, from }) => columnsOf(from ?? table).length > 0)
  const queries: Record<string, string> = { ...derivedRows }
  for (const table of present) queries[table.table] = queryFor(table, columnsOf(table.from ?? table.table))

  for (const table of Object.keys(tableRules)) {
    const query = queries[table]
    if (query === undefined) continue
    if (table === "users" && present.some((table) => database.prepare(needsDeletedUser(table)).get())) {
      yield { table, ...deletedUser }
      remarks.warn({ row: null }, "dangling", 'What deleted accounts wrote now has the author "Deleted user".')
    }
    const theirName = originalTables.find((original) => original.table === table)?.from ?? table
    const rows = database.prepare<[], Row>(query).iterate()
    for (const { left_out_because, ...row } of table === "sprints" ? numberSprints([...rows], remarks) : rows) {
      const source_row = `${table === "events" ? "activities" : theirName} ${row.id ?? Object.values(row).join(" ")}`
      if (left_out_because) remarks.skip({ row: source_row }, "obsolete", `${left_out_because}`)
      else yield { table, source_row, ...inOurWords(table, row, remarks) }
    }
  }
}

const rowsPerPiece = 500

/** The original server's database as a whole store's export. It is read in one transaction, so the server may be up. */
export function* originalRecords(path: string, remarks: Remarks) {
  let database: Database.Database | undefined
  try {
    database = new Database(path, { readonly: true, fileMustExist: true })
    database.function("sha256", (text) => sha256(`${text}`)).exec("begin")
    const piece: Array<object> = []
    for (const record of recordsIn(database, path, remarks))
      if (piece.push(record) === rowsPerPiece) yield piece.splice(0)
    yield piece
  } catch (cause) {
    if (!(cause instanceof Error && "code" in cause && `${cause.code}`.startsWith("SQLITE_"))) throw cause
    throw badFile(null, `Cannot read ${path}: ${cause.message}.`, "Check that the original server can start on it.")
  } finally {
    database?.close()
  }
}
