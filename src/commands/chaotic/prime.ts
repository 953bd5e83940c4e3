import type { Briefing } from "../../schemas/chaotic/insight.js"
import { bold, styled, type View } from "../../schemas/view.js"
import { call } from "../../services/chaotic/Tracker.js"
import { command } from "../kernel/Command.js"
import { projectFlag, when } from "./shared.js"

const commands = {
  "issue next --resume": "your claim, or else the best ready issue",
  "issue show ID": "its details and comments",
  'issue comment ID "…"': "leave a note",
  'issue create "…"': "file other work",
  "issue close ID": "finish; a refusal says what to run",
  "issue release ID": "give it back",
  "issue why ID": "what stands in its way",
  "await issue ID": "wait for a reply"
}

const occasions: Readonly<Record<string, string>> = {
  ticket_claim: "To start an issue",
  ticket_close: "To close an issue",
  every_sprint: "To end a sprint"
}

const claimsView = ({ claims, more_claims }: Briefing): View => [
  bold(claims.length === 0 ? "You hold no claims." : "Your claims"),
  claims.map(({ identifier, title, lease_expires_at, comments }) => [
    `  ${identifier} ${title}${lease_expires_at ? ` (until ${when(lease_expires_at)})` : ""}`,
    comments.map(({ author_name, content }) => `    ${author_name}: ${content}`)
  ]),
  more_claims && "  More: chaotic issue mine"
]

const readyView = ({ ready, more_ready }: Briefing): View => [
  bold(ready.length === 0 ? "Nothing is ready." : "Ready"),
  ready.map(
    ({ identifier, priority, title }) => `  ${identifier} ${priority === "no_priority" ? "" : `[${priority}] `}${title}`
  ),
  more_ready && "  More: chaotic issue ready"
]

const sprintView = ({ name, budget, points_spent, limbo }: NonNullable<Briefing["sprint"]>): View => [
  `${name}: ${points_spent} ${budget === null ? "points spent, with no budget" : `of ${budget} points spent`}.`,
  limbo
    ? styled("red", "It is in limbo, so nothing can be started or closed. See: chaotic ritual pending")
    : points_spent > (budget ?? Infinity) &&
      styled("red", "It is in arrears, so nothing can be started or closed until: chaotic sprint close")
]

const ritualsView = ({ rituals, more_rituals }: Briefing): View =>
  rituals.length > 0 && [
    bold("Rituals (a review or a gate waits for a person)"),
    Object.entries(occasions).map(([trigger, occasion]) => {
      const due = rituals.filter((ritual) => ritual.trigger === trigger)
      return due.length > 0 && `  ${occasion}: ${due.map(({ name, needs }) => `${name} (${needs})`).join(", ")}`
    }),
    more_rituals && "  More: chaotic ritual list"
  ]

export const prime = command({
  summary: "Brief an agent that has no context: its claims, the ready work, the rules and the commands",
  example: "chaotic prime",
  params: { project: projectFlag },
  run: (input) => call("insight.prime", input),
  json: (briefing) => ({ ...briefing, commands: Object.keys(commands).map((words) => `chaotic ${words}`) }),
  text: (briefing) => [
    `You are ${briefing.you}, in the project ${briefing.project}.`,
    briefing.sprint && sprintView(briefing.sprint),
    claimsView(briefing),
    readyView(briefing),
    ritualsView(briefing),
    bold("Commands (each takes --json)"),
    Object.entries(commands).map(([words, purpose]) => `  chaotic ${words}: ${purpose}`)
  ]
})
