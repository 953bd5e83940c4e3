import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import type { Issue } from "../../schemas/chaotic/issues.js"
import { among } from "../rows.js"
import type { Db } from "../Tx.js"
import { pageOfIssues, presentIssues, selectIssues } from "./lookup.js"

const oldestFirst = ({ sql }: Db) => sql.literal("order by i.created_at, i.seq")

export const listChildren = (db: Db, parentId: string, paging: { readonly skip?: number; readonly limit?: number }) =>
  pageOfIssues(db, selectIssues(db, db.sql`where i.parent_id = ${parentId} ${oldestFirst(db)}`), paging)

const childrenOfAny = (db: Db, parents: ReadonlyArray<Issue>) =>
  db.sql`where ${among(
    db,
    "i.parent_id",
    Arr.map(parents, ({ id }) => id)
  )} ${oldestFirst(db)}`

const byParent = <Child extends Pick<Issue, "parent_id">>(children: ReadonlyArray<Child>) =>
  Arr.groupBy(children, ({ parent_id }) => `${parent_id}`)

/** What a list can add to each of its issues, with one query for all of them. */
export const including = {
  sub_issues: Effect.fnUntraced(function* (db: Db, parents: ReadonlyArray<Issue>) {
    const children = byParent(yield* presentIssues(db, yield* selectIssues(db, childrenOfAny(db, parents))))
    return parents.map((parent) => ({ ...parent, sub_issues: children[parent.id] ?? [] }))
  }),
  sub_issue_statuses: Effect.fnUntraced(function* (db: Db, parents: ReadonlyArray<Issue>) {
    const children = byParent(
      yield* db.sql<
        Pick<Issue, "parent_id" | "status">
      >`select parent_id, status from issues i ${childrenOfAny(db, parents)}`
    )
    return parents.map((parent) => ({
      ...parent,
      sub_issue_statuses: children[parent.id]?.map(({ status }) => status) ?? []
    }))
  })
}
