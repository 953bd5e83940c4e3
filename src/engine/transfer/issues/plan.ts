import { randomUUID } from "node:crypto"
import * as Effect from "effect/Effect"
import { issueCounter } from "../../projects/projects.js"
import { makeNumbering, raiseCounters, readCounter } from "../bulk.js"
import type { IssueImport } from "./context.js"
import { refuseStrangers } from "./strangers.js"
import type { Sighting } from "./survey.js"

/** An issue that this import or an earlier one brought from the source. */
export interface Place {
  readonly issueId: string
  readonly origin: string
  /** False once it has been deleted here. */
  readonly exists: boolean
  /** Set for an issue that this import creates. */
  number?: number
}

export interface Plan {
  /** The places of the file's issues. */
  readonly places: ReadonlyMap<Sighting, Place>
  /** Every place, by its id in the source. */
  readonly bySourceId: ReadonlyMap<string, ReadonlyArray<Place>>
}

/** `APP-7` and `#7` ask to be number 7 in the project APP. */
const askedNumber = (key: string, { sourceId }: Sighting) => {
  const [, prefix, digits] = /^(?:#|(\w+)-)([1-9]\d{0,7})$/.exec(sourceId) ?? []
  return digits && (prefix ?? key).toUpperCase() === key ? Number(digits) : 0
}

/** Finds the issues that were imported before, and gives the others their ids and numbers, oldest first. */
export const makePlan = Effect.fnUntraced(function* (context: IssueImport, sightings: ReadonlyArray<Sighting>) {
  const { tx, project, source } = context
  const bySourceId = new Map<string, Array<Place>>()
  const remember = (id: string, place: Place) => bySourceId.get(id)?.push(place) ?? bySourceId.set(id, [place])
  const earlier = yield* tx.sql<{ source_id: string; origin: string; issue_id: string; seq: number | null }>`
    select s.source_id, s.origin, s.issue_id, i.seq from imported_issues s left join issues i on i.id = s.issue_id
    where s.project_id = ${project.id} and s.source = ${source} order by i.seq`
  for (const { source_id, origin, issue_id, seq } of earlier) {
    remember(source_id, { issueId: issue_id, origin, exists: seq !== null })
  }

  const places = new Map<Sighting, Place>()
  const taken = new Set<Place>()
  const match = (fits: (place: Place, sighting: Sighting) => boolean) => {
    for (const sighting of sightings) {
      const place = bySourceId.get(sighting.sourceId)?.find((place) => !taken.has(place) && fits(place, sighting))
      if (place && !places.has(sighting) && taken.add(place)) places.set(sighting, place)
    }
  }
  match((place, { origin }) => place.origin === origin)
  // One file may say where an issue is from and another not.
  match((place, { origin }) => place.origin === "" || origin === "")
  yield* refuseStrangers(context, places)

  const fresh = sightings.filter((sighting) => !places.has(sighting))
  // In the order of writing, so that each index on an issue's id grows at its end.
  const ids = fresh.map(() => randomUUID()).sort()
  fresh.forEach((sighting, index) => {
    const place = { issueId: `${ids[index]}`, origin: sighting.origin, exists: true }
    places.set(sighting, place)
    remember(sighting.sourceId, place)
  })

  const name = issueCounter(project.key)
  const highestAsked = fresh.reduce((highest, sighting) => Math.max(highest, askedNumber(project.key, sighting)), 0)
  const numbering = makeNumbering(yield* readCounter(tx, project.team_id, name), highestAsked)
  const age = ({ created_at = "" }: Sighting) => created_at
  for (const sighting of fresh.sort((a, b) => (age(a) < age(b) ? -1 : Number(age(a) > age(b))))) {
    const place = places.get(sighting)
    if (place) place.number = numbering.take(askedNumber(project.key, sighting))
  }
  yield* raiseCounters(tx, [{ team_id: project.team_id, name, value: numbering.highest() }])
  return { places, bySourceId } satisfies Plan
})
