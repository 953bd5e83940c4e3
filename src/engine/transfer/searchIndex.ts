import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { searchBody } from "../issues/search.js"
import { among, theOnly } from "../rows.js"
import type { Db, Steps } from "../Tx.js"
import { insertAll, letEventsIn } from "./bulk.js"

// SQLite's index is written in segments, and merging them as they come costs more than writing them. A large import
// leaves that until it has committed. Searches are right meanwhile, and any later write would do what is left undone.

const manyIssues = 5000
const usualMerging = { automerge: 4, crisismerge: 16 }
const leastMerging = { automerge: 0, crisismerge: 1000 }
const pagesPerStep = 4000

const tellIndex = ({ sql }: Db, orders: Readonly<Record<string, number>>) =>
  Effect.forEach(Object.entries(orders), ([name, value]) =>
    sql.unsafe(`insert into issue_search (issue_search, rank) values ('${name}', ${value})`)
  )

/** Brings the search index up to date for these issues. */
export const indexAll = Effect.fnUntraced(function* (db: Db, ids: ReadonlyArray<string>, areNew: boolean) {
  const putsOffMerging = db.dialect === "sqlite" && ids.length >= manyIssues
  if (putsOffMerging) yield* tellIndex(db, leastMerging)
  for (const chunk of Arr.chunksOf(ids, 1000)) {
    const issues = yield* db.sql<Parameters<typeof searchBody>[0]>`
      select seq, identifier, source_id, title, description from issues where ${among(db, "id", chunk)} order by seq`
    yield* letEventsIn
    if (!areNew) for (const { seq } of issues) yield* db.sql`delete from issue_search where rowid = ${seq}`
    const rows = issues.map((issue) => ({ rowid: issue.seq, body: searchBody(issue) }))
    yield* insertAll(db, "issue_search", rows)
  }
  if (putsOffMerging) yield* tellIndex(db, usualMerging)
})

/** Succeeds with whether there was anything to merge, which SQLite tells by counting two changes or more. */
const mergeSome = Effect.fnUntraced(function* (db: Db) {
  if (db.dialect !== "sqlite") return false
  const changes = theOnly(db.sql<{ total: number }>`select total_changes() as total`)
  const before = yield* changes
  yield* tellIndex(db, { merge: pagesPerStep })
  return (yield* changes).total - before.total >= 2
})

/** Does the merging that was put off, in short writes that let others in between. The import stands whatever happens. */
export const compactIndex = (steps: Steps, issues: number) =>
  Effect.delay(steps.asNobody("write", mergeSome), "60 millis").pipe(
    Effect.repeat({ while: (didMerge) => didMerge }),
    Effect.when(() => issues >= manyIssues),
    Effect.ignore,
    Effect.uninterruptible
  )
