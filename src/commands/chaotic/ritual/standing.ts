import * as Effect from "effect/Effect"
import type { HistoryItem, Standing } from "../../../schemas/chaotic/attestations.js"
import type { TrackerError } from "../../../schemas/chaotic/errors.js"
import { dim, table, type View } from "../../../schemas/view.js"
import { call, type Tracker } from "../../../services/chaotic/Tracker.js"
import { command } from "../../kernel/Command.js"
import { Arg, Flag } from "../../kernel/Param.js"
import { identifier } from "../issue/params.js"
import { limitFlag, listing, when } from "../shared.js"
import { ticketFlag } from "./params.js"
import { completedView, pendingView, ritualTable } from "./views.js"

export const standingOf = (issue: string | undefined): Effect.Effect<Standing, TrackerError, Tracker> =>
  issue === undefined ? call("attestations.ofSprint", {}) : call("attestations.ofIssue", { issue })

const issueOrSprint = Arg.text("identifier", "The issue; without one, the sprint").optional()

const owedView = (standing: Standing, issue: string | undefined): View => {
  if (standing.pending_rituals.length > 0) return [!issue && "The sprint is in limbo.", pendingView(standing, issue)]
  return issue ? `No ritual is pending for ${issue}.` : "The sprint is not in limbo, so no ritual is pending for it."
}

const standingView = (standing: Standing, issue?: string): View => [owedView(standing, issue), completedView(standing)]

export const list = command({
  summary: "List the project's rituals, and those that the sprint is waiting for",
  example: "chaotic ritual list",
  params: {
    pending: Flag.boolean("--pending", "Only those that are pending"),
    ticket: Flag.text("--ticket", "Only this issue's"),
    deleted: Flag.boolean("--deleted", "Deleted rituals too")
  },
  run: ({ pending, ticket, deleted }) =>
    Effect.gen(function* () {
      const standing = yield* standingOf(ticket)
      if (pending || ticket !== undefined) return { standing, rituals: undefined }
      return { standing, rituals: (yield* call("rituals.list", { include_inactive: deleted })).items }
    }),
  json: ({ standing, rituals }, { ticket }) => (ticket === undefined ? { limbo_status: standing, rituals } : standing),
  text: ({ standing, rituals }, { pending, ticket }) => {
    if (rituals === undefined) return (pending ? owedView : standingView)(standing, ticket)
    if (rituals.length === 0) return ["No rituals.", dim("Add one with: chaotic ritual create <name> <prompt>")]
    return [ritualTable(rituals), standing.pending_rituals.length > 0 && ["", owedView(standing, undefined)]]
  }
})

export const pending = command({
  summary: "Show what an issue or the sprint still owes, and exit 1 while it owes anything",
  example: "chaotic ritual pending APP-12",
  params: { issue: issueOrSprint },
  run: ({ issue }) => standingOf(issue),
  text: (standing, { issue }) => owedView(standing, issue),
  exitCode: ({ pending_rituals }) => (pending_rituals.length > 0 ? 1 : 0)
})

export const status = command({
  summary: "Show the pending and finished rituals of an issue or the sprint",
  example: "chaotic ritual status APP-12",
  params: { issue: issueOrSprint, ticket: ticketFlag },
  run: ({ issue, ticket }) => standingOf(issue ?? ticket),
  text: (standing, { issue, ticket }) => standingView(standing, issue ?? ticket)
})

export const issueRituals = command({
  summary: "Show an issue's pending and finished rituals",
  example: "chaotic issue rituals APP-12",
  params: { issue: identifier },
  run: ({ issue }) => standingOf(issue),
  text: (standing, { issue }) => standingView(standing, issue)
})

export const history = command({
  summary: "List the project's attestations, newest first",
  example: "chaotic ritual history --limit 50",
  params: { limit: limitFlag(20) },
  run: (paging) => call("attestations.history", paging),
  ...listing<HistoryItem>("Nothing has been attested.", (items) =>
    table(items, {
      WHEN: (item) => when(item.attested_at),
      RITUAL: (item) => item.ritual_name,
      FOR: (item) => item.issue_identifier ?? item.sprint_name,
      "BY~": (item) => item.attested_by_name,
      "APPROVED~": (item) => (item.voided_at ? dim("voided") : (item.approved_by_name ?? "not yet")),
      "NOTE~": (item) => item.note
    })
  )
})
