import type { Fragment } from "@effect/sql/Statement"
import * as Effect from "effect/Effect"
import { Unavailable } from "../../../schemas/chaotic/errors.js"
import type { Project } from "../../../schemas/chaotic/projects.js"
import { among } from "../../rows.js"
import type { Db } from "../../Tx.js"
import { type Cell, letEventsIn, type Row } from "../bulk.js"
import {
  looseReferences,
  referencesInEvents,
  type TableRule,
  tableRules,
  tablesLeftOut,
  travellingSettings,
  undeclaredKeys
} from "./tables.js"

export interface Column {
  readonly name: string
  readonly type: "text" | "integer" | "real"
  readonly isRequired: boolean
  readonly fallback: Cell
  /** The table that its foreign key points at. */
  readonly references: string | null
  /** Whether the row goes when what it points at does. */
  readonly cascades: boolean
}

export interface Table extends TableRule {
  readonly name: string
  /** All but `seq`, which is only the order of the rows, and those that the database computes. */
  readonly columns: ReadonlyArray<Column>
  readonly identity: ReadonlyArray<string>
  /** Unique columns that an index keeps in order. */
  readonly order: ReadonlyArray<string>
}

interface Described {
  readonly table_name: string
  readonly name: string
  readonly type: string
  readonly required: number
  readonly fallback: string | null
  readonly key_place: number
  readonly target: string | null
  readonly cascades: number | null
}

const describe = ({ sql, dialect }: Db) =>
  dialect === "sqlite"
    ? sql<Described>`
        select m.name as table_name, c.name, c.type, c."notnull" or c.pk > 0 as required, c.dflt_value as fallback,
          c.pk as key_place, f."table" as target, f.on_delete = 'CASCADE' as cascades
        from sqlite_master m join pragma_table_info(m.name) c left join pragma_foreign_key_list(m.name) f on f."from" = c.name
        where m.type = 'table' and m.name not like 'sqlite%' order by c.cid`
    : sql<Described>`
        select t.relname as table_name, a.attname as name, format_type(a.atttypid, null) as type,
          a.attnotnull::int as required, pg_get_expr(d.adbin, d.adrelid) as fallback,
          coalesce((select array_position(conkey, a.attnum) from pg_constraint where conrelid = t.oid and contype = 'p'), 0) as key_place,
          (select relname from pg_class where oid = k.confrelid) as target, (k.confdeltype = 'c')::int as cascades
        from pg_class t join pg_attribute a on a.attrelid = t.oid
        left join pg_constraint k on k.conrelid = t.oid and k.contype = 'f' and k.conkey = array[a.attnum]
        left join pg_attrdef d on d.adrelid = t.oid and d.adnum = a.attnum
        where t.relkind = 'r' and t.relnamespace = (select oid from pg_namespace where nspname = current_schema())
          and a.attnum > 0 and not a.attisdropped and a.attgenerated = '' order by a.attnum`

const toColumn = ({ table_name, name, type, required, fallback, target, cascades }: Described): Column => ({
  name,
  type: /text/i.test(type) ? "text" : /int/i.test(type) ? "integer" : "real",
  isRequired: required === 1,
  fallback: fallback === null ? null : (/^'(.*)'/.exec(fallback)?.[1] ?? Number(fallback)),
  references: target ?? undeclaredKeys[`${table_name}.${name}`] ?? null,
  cascades: cascades === 1
})

/** The tables that an export holds, in its order, as the store itself declares them. */
export const readTables = Effect.fnUntraced(function* (db: Db) {
  const described = yield* describe(db)
  const stranger = described.find(
    ({ table_name }) => !(table_name in tableRules) && !tablesLeftOut.some(([names]) => names.test(table_name))
  )
  if (stranger) {
    const message = `The store has a table, ${stranger.table_name}, that this release cannot export or import.`
    return yield* new Unavailable({ code: "store_too_new", message, hint: "Upgrade workgate." })
  }
  return Object.entries(tableRules).map(([name, rule]): Table => {
    const all = described.filter(({ table_name }) => table_name === name)
    const key = all
      .filter(({ key_place }) => key_place > 0)
      .sort((a, b) => a.key_place - b.key_place)
      .map((column) => column.name)
    const identity = rule.identity ?? (key.includes("seq") ? ["id"] : key)
    const order = rule.order ?? key
    return { ...rule, name, order, identity, columns: all.filter((column) => column.name !== "seq").map(toColumn) }
  })
})

export const hasColumn = (table: Table, name: string) => table.columns.some((column) => column.name === name)

/**
 * The columns that are the importer's to fill, and so not in the file: where a project's rows go, and whether an
 * inbox entry has been mailed, which for an imported one must always be so.
 */
export const isPlacement = (table: Table, column: string, project: Project | undefined) =>
  project === undefined
    ? column === "mailed_at"
    : ["team_id", "project_id"].includes(column) ||
      (table.name === "projects" && ["id", "key", "created_at", "updated_at"].includes(column))

/** The table that a column of this row refers to, with or without a foreign key. */
export const targetOf = (table: Table, column: Column, row: Row) =>
  table.name === "events" && /^(old|new)_value$/.test(column.name)
    ? referencesInEvents.get(row.field_name)
    : (column.references ?? looseReferences[column.name])

/** The rows of one project, or of the whole store. A link to another project's issue belongs to neither project. */
const within = (db: Db, tables: ReadonlyArray<Table>, table: Table, project: Project | undefined): Fragment => {
  const { sql } = db
  if (project === undefined) return table.name === "settings" ? among(db, "name", travellingSettings) : sql`1 = 1`
  if (table.name === "projects") return sql`id = ${project.id}`
  // The plus keeps SQLite to the table's own order. By the project's index it would sort every row for each page.
  const plain = sql.literal(db.dialect === "sqlite" && table.order.length === 1 && table.name !== "events" ? "+" : "")
  if (hasColumn(table, "project_id")) return sql`${plain}project_id = ${project.id}`
  if (hasColumn(table, "team_id")) return sql`${plain}team_id = ${project.team_id}`
  const owners = table.columns.flatMap(({ name, isRequired, references }) => {
    const owner = isRequired && tables.find((other) => other.name === references && other.inProject)
    if (!owner) return []
    const isOwner = sql`${sql(owner.name)}.id = ${sql(table.name)}.${sql(name)}`
    return [sql`exists (select 1 from ${sql(owner.name)} where ${isOwner} and ${within(db, tables, owner, project)})`]
  })
  return sql.and(owners)
}

const rowsPerPage = 1000

/** Goes through a table's rows a page at a time, in an order that is the same on every database. */
export const forEachPage = Effect.fnUntraced(function* <E>(
  db: Db,
  tables: ReadonlyArray<Table>,
  table: Table,
  project: Project | undefined,
  use: (rows: ReadonlyArray<Row>) => Effect.Effect<unknown, E>
) {
  const { sql } = db
  const order = sql.literal(table.order.join(", "))
  let after = sql`1 = 1`
  while (true) {
    const rows = yield* sql<Row>`
      select * from ${sql(table.name)} where ${within(db, tables, table, project)} and ${after}
      order by ${order} limit ${rowsPerPage}`
    yield* use(rows)
    const last = rows[rowsPerPage - 1]
    if (last === undefined) return
    yield* letEventsIn
    after = sql`(${order}) > ${sql.in(table.order.map((column) => last[column] ?? null))}`
  }
})
