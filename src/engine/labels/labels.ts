import * as Effect from "effect/Effect"
import type { Label } from "../../schemas/chaotic/labels.js"
import { pickLabelByName } from "../../schemas/chaotic/names.js"
import { asReference } from "../access.js"
import type { Db } from "../Tx.js"

export const labelsOf = ({ sql }: Db, teamId: string) =>
  sql<Label>`select * from labels where team_id = ${teamId} order by name`

/** The team's labels with these names or ids. */
export const resolveLabels = Effect.fnUntraced(function* (db: Db, teamId: string, refs: ReadonlyArray<string> = []) {
  const labels = refs.length === 0 ? [] : yield* labelsOf(db, teamId)
  return yield* asReference(Effect.forEach(refs, (ref) => pickLabelByName(labels, ref)))
})
