import type { Event } from "../../schemas/chaotic/events.js"
import { table } from "../../schemas/view.js"
import { call } from "../../services/chaotic/Tracker.js"
import { command } from "../kernel/Command.js"
import { Flag } from "../kernel/Param.js"
import { subjectOf, whatHappened } from "./eventView.js"
import { limitFlag, listing, when } from "./shared.js"

export const activity = command({
  summary: "Show the team's recent events, newest first",
  example: "chaotic activity --limit 50",
  params: {
    limit: limitFlag(20),
    project: Flag.text("--project", "Only this project's"),
    issue: Flag.text("--issue", "Only this issue's")
  },
  run: (input) => call("events.list", input),
  ...listing<Event>("Nothing has happened yet.", (events) =>
    table(events, {
      WHEN: (event) => when(event.created_at),
      "WHO~": (event) => event.user_name,
      "ON~": subjectOf,
      "WHAT~": whatHappened
    })
  )
})
