import * as Effect from "effect/Effect"
import type { SourceIssue } from "../../../schemas/chaotic/transfer.js"
import { forEachPiece, recordsOf } from "../lines.js"
import { indexAll } from "../searchIndex.js"
import type { IssueImport } from "./context.js"
import { createIssues, type Placed } from "./create.js"
import { linkIssues } from "./links.js"
import { makePlan } from "./plan.js"
import type { Sighting } from "./survey.js"
import { updateIssues } from "./update.js"

/** Writes the issues of a file that has been surveyed: the issues first, and then the links between them. */
export const importIssues = Effect.fnUntraced(function* (
  context: IssueImport,
  path: string,
  sightings: ReadonlyArray<Sighting>,
  onProgress: (records: number) => void
) {
  const plan = yield* makePlan(context, sightings)
  const created: Array<string> = []
  const existing: Array<string> = []
  const updated = new Set<string>()
  let index = 0
  let next = 0

  yield* forEachPiece(
    recordsOf(path),
    Effect.fnUntraced(function* (records) {
      const fresh: Array<Placed> = []
      const known: Array<Placed> = []
      for (const { value } of records) {
        const sighting = sightings[next]?.index === index++ ? sightings[next++] : undefined
        const place = sighting && plan.places.get(sighting)
        if (sighting === undefined || place === undefined) continue
        // The survey checked every record.
        const placed = { issue: value as SourceIssue, sourceId: sighting.sourceId, place }
        if (!place.exists) context.remarks.deletedHere(sighting)
        else if (place.number === undefined) known.push(placed) && existing.push(place.issueId)
        else fresh.push(placed) && created.push(place.issueId)
      }
      yield* createIssues(context, fresh)
      for (const id of yield* updateIssues(context, known)) updated.add(id)
      onProgress(index)
    })
  )
  const relinked = yield* linkIssues(context, plan)
  yield* indexAll(context.tx, created, true)
  const changed = existing.filter((id) => updated.has(id) || relinked.has(id)).length
  return { created: created.length, updated: changed, unchanged: existing.length - changed }
})
