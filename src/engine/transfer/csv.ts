import { stringify } from "csv-stringify/sync"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import type { Project } from "../../schemas/chaotic/projects.js"
import { among } from "../rows.js"
import type { Db } from "../Tx.js"
import { letEventsIn, type Row } from "./bulk.js"

// A cell that a spreadsheet would run as a formula gets an apostrophe, and the byte order mark tells it of UTF-8.
const options = { escape_formulas: true, record_delimiter: "\r\n", quoted_match: /[\n\r;\t]/ }

const rowsPerPage = 1000

/** Writes a project's issues as a table, in order of their numbers. */
export const exportCsv = Effect.fnUntraced(function* <E>(
  db: Db,
  project: Project,
  write: (text: string) => Effect.Effect<unknown, E>
) {
  const { sql } = db
  const listOf = (values: string) => `(select string_agg(value, ', ' order by value) from (${values}) as listed)`
  const columns = {
    ID: "i.identifier",
    Title: "i.title",
    Status: "i.status",
    Priority: "i.priority",
    Type: "i.issue_type",
    Estimate: "i.estimate",
    Assignee: "(select name from users where id = i.assignee_id)",
    Creator: "(select name from users where id = i.creator_id)",
    Labels: listOf(
      "select l.name as value from issue_labels il join labels l on l.id = il.label_id where il.issue_id = i.id"
    ),
    Parent: "(select identifier from issues where id = i.parent_id)",
    "Blocked by": listOf(`select b.identifier as value from relations r join issues b on b.id = r.issue_id
      where r.related_issue_id = i.id and r.relation_type = 'blocks'`),
    Sprint: "(select name from sprints where id = i.sprint_id)",
    Created: "i.created_at",
    Updated: "i.updated_at",
    Completed: "i.completed_at",
    "Due date": "i.due_date",
    "Source ID": "i.source_id",
    Description: "i.description"
  }
  const selected = Object.entries(columns).map(([name, value]) => `${value} as "${name}"`)
  const ids = yield* sql<{ id: string }>`select id from issues where project_id = ${project.id} order by number`
  yield* write(stringify([Object.keys(columns)], { ...options, bom: true }))
  for (const page of Arr.chunksOf(ids, rowsPerPage)) {
    const rows = yield* sql<Row>`
      select ${sql.literal(selected.join(", "))} from issues i
      where ${among(
        db,
        "i.id",
        page.map(({ id }) => id)
      )} order by i.number`
    yield* letEventsIn
    yield* write(stringify(rows.map(Object.values), options))
  }
})
