import { fold } from "../../../schemas/chaotic/names.js"
import { badFile, checked, SourceIssue } from "../../../schemas/chaotic/transfer.js"
import { isOverTextLimit, overTextLimit } from "../../../schemas/limits.js"
import type { Cell } from "../bulk.js"
import { recordsOf } from "../lines.js"
import { fingerprint, type Remarks } from "../merge.js"
import { descriptionOf } from "./baseline.js"

/** What must be known of every issue in the file before the first is written. */
export interface Sighting extends Pick<SourceIssue, "row" | "id" | "created_at" | "updated_at" | "links"> {
  /** Its place among the file's records. */
  readonly index: number
  /** Its id, or something that stands for one. */
  readonly sourceId: string
  readonly origin: string
  /** The fingerprint of its title. */
  readonly title: Cell
}

const check = checked(SourceIssue)

/** Checks the whole file, before the store is locked. Of the records with one id, the last updated counts. */
export const survey = async (path: string, remarks: Remarks, signal: AbortSignal) => {
  const sightings = new Map<string, Sighting>()
  const namesakes = new Map<string, number>()
  const madeUpId = (title: string) => {
    const name = `${fingerprint(title)}`
    namesakes.set(name, (namesakes.get(name) ?? 0) + 1)
    return `title ${namesakes.get(name)}: ${name}`
  }

  let index = 0
  for await (const records of recordsOf(path)) {
    signal.throwIfAborted()
    for (const record of records) {
      const issue = check(typeof record.value.row === "string" ? record.value.row : record.row, record.value)
      const { row, id, origin = "", created_at, updated_at, links } = issue
      if (issue.extras && isOverTextLimit(descriptionOf(issue) ?? "")) {
        throw badFile(row, `the description, with the fields that are added to it, ${overTextLimit}.`)
      }
      const sourceId = id === undefined ? madeUpId(issue.title) : fold(id)
      const title = fingerprint(issue.title)
      const sighting = { index: index++, row, id, sourceId, origin, title, created_at, updated_at, links }
      const key = `${sourceId}\n${origin}`
      const twin = sightings.get(key)
      const [kept, left] = twin && (twin.updated_at ?? "") > (updated_at ?? "") ? [twin, sighting] : [sighting, twin]
      if (left) remarks.skip(left, "duplicate_id", `The same id is at ${kept.row}, which was imported instead.`)
      sightings.set(key, kept)
    }
  }
  return [...sightings.values()].sort((a, b) => a.index - b.index)
}
