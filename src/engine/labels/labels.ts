import * as Effect from "effect/Effect"
import type { Label } from "../../schemas/chaotic/labels.js"
import { pickLabelByName } from "../../schemas/chaotic/names.js"
import { asReference } from "../access.js"
import { among } from "../rows.js"
import type { Db } from "../Tx.js"

export const labelsOf = ({ sql }: Db, teamId: string) =>
  sql<Label>`select * from labels where team_id = ${teamId} order by name`

/** The team's labels with these names or ids. */
export const resolveLabels = Effect.fnUntraced(function* (db: Db, teamId: string, refs: ReadonlyArray<string> = []) {
  const labels = refs.length === 0 ? [] : yield* labelsOf(db, teamId)
  return yield* asReference(Effect.forEach(refs, (ref) => pickLabelByName(labels, ref)))
})

/** The labels on each of some issues or documents, by its id. */
export const labelsByHolder = Effect.fnUntraced(function* (
  db: Db,
  kind: "issue" | "document",
  holders: ReadonlyArray<{ readonly id: string }>
) {
  const { sql } = db
  const labels = new Map<string, Array<Label>>(holders.map(({ id }) => [id, []]))
  if (holders.length === 0) return labels
  const links = yield* sql<Label & { holder: string }>`
    select h.${sql(`${kind}_id`)} as holder, l.* from ${sql(`${kind}_labels`)} h join labels l on l.id = h.label_id
    where ${among(db, `h.${kind}_id`, labels.keys())} order by l.name`
  for (const { holder, ...label } of links) labels.get(holder)?.push(label)
  return labels
})
