import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { badFile } from "../../../schemas/chaotic/transfer.js"
import { among } from "../../rows.js"
import { fingerprint } from "../merge.js"
import type { Baseline } from "./baseline.js"
import type { IssueImport } from "./context.js"
import type { Place } from "./plan.js"
import type { Sighting } from "./survey.js"

interface Earlier {
  readonly issue_id: string
  readonly identifier: string
  readonly title: string
  readonly created_at: string
  readonly baseline: string
}

/** A spreadsheet or another time zone can move a date this far. */
const slackMillis = 86_400_000

/** How strongly the record speaks for being another issue. One new title on an undated row may be a mere rename. */
const doubtAbout = ({ title, created_at, sourceId }: Sighting, here: Earlier) => {
  if (title === fingerprint(here.title) || title === (JSON.parse(here.baseline) as Baseline).columns?.title) return 0
  if (created_at) return Math.abs(Date.parse(created_at) - Date.parse(here.created_at)) > slackMillis ? 1 : 0
  return /^#?\d+$/.test(sourceId) ? 0.5 : 0
}

/** Two lists can both count from 1, and the second, taken for a repeat of the first, would overwrite its issues. */
export const refuseStrangers = Effect.fnUntraced(function* (
  { tx, project, source }: IssueImport,
  matches: ReadonlyMap<Sighting, Place>
) {
  const byIdAlone = [...matches].filter(([{ origin }, place]) => place.exists && !(origin && place.origin))
  const strangers: Array<{ sighting: Sighting; identifier: string; doubt: number }> = []
  for (const page of Arr.chunksOf(byIdAlone, 1000)) {
    const sourceIds = page.map(([{ sourceId }]) => sourceId)
    const rows = yield* tx.sql<Earlier>`
      select s.issue_id, s.baseline, i.identifier, i.title, i.created_at
      from imported_issues s join issues i on i.id = s.issue_id
      where s.project_id = ${project.id} and s.source = ${source} and ${among(tx, "s.source_id", sourceIds)}`
    const earlier = new Map(rows.map((row) => [row.issue_id, row]))
    for (const [sighting, { issueId }] of page) {
      const here = earlier.get(issueId)
      const doubt = here && doubtAbout(sighting, here)
      if (here && doubt) strangers.push({ sighting, identifier: here.identifier, doubt })
    }
  }
  const [first] = strangers
  const isSure = strangers.reduce((sum, { doubt }) => sum + doubt, 0) >= 1
  if (!first || !isSure || strangers.length <= byIdAlone.length / 2) return
  return yield* badFile(
    first.sighting.row,
    `the id ${first.sighting.id} was imported before as ${first.identifier}, but this file seems to list other issues, which would overwrite those.`,
    "Import it into another project, or give it ids of its own. If they are the same issues, give them their new titles here first."
  )
})
