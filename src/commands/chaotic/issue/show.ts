import * as Effect from "effect/Effect"
import { issuePath } from "../../../schemas/chaotic/pages.js"
import { block, dim, table } from "../../../schemas/view.js"
import { call } from "../../../services/chaotic/Tracker.js"
import { command, streamingCommand } from "../../kernel/Command.js"
import { Flag } from "../../kernel/Param.js"
import { when } from "../shared.js"
import { identifier } from "./params.js"
import { issueDetail, issueListing } from "./views.js"

export const show = command({
  summary: "Show issues with their links, sub-issues and comments",
  example: "chaotic issue show APP-12",
  params: { issues: identifier.repeated({ atLeastOnce: true }) },
  run: ({ issues }) => Effect.forEach(issues, (issue) => call("issues.show", { issue })),
  json: (issues) => (issues.length === 1 ? issues[0] : issues),
  text: (issues) => issues.map((issue, index) => [index > 0 && "", issueDetail(issue)])
})

export const subIssues = command({
  summary: "List an issue's children",
  example: "chaotic issue sub-issues APP-12",
  params: { issue: identifier },
  run: (input) => call("issues.children", input),
  ...issueListing("No sub-issues.")
})

export const history = command({
  summary: "List the revisions of an issue's description, or show one",
  example: "chaotic issue history APP-12 --version 2",
  params: { issue: identifier, version: Flag.integer("-v, --version", "Show this revision's text", { min: 0 }) },
  run: ({ issue, version }) =>
    Effect.gen(function* () {
      return yield* version === undefined
        ? call("issues.revisions", { issue })
        : call("issues.revision", { issue, version })
    }),
  json: (found) => ("items" in found ? found.items : found),
  text: (found) =>
    "items" in found
      ? table(found.items, { VERSION: (r) => r.version, WHEN: (r) => when(r.created_at), "BY~": (r) => r.author_name })
      : found.description
        ? block(found.description)
        : dim("This revision is empty.")
})

export const open = streamingCommand({
  summary: "Open an issue's page in the browser",
  example: "chaotic issue open APP-12",
  params: { issue: identifier },
  streams: false,
  endsOnSignal: true,
  run: (input) =>
    Effect.gen(function* () {
      const { id, identifier } = yield* call("issues.get", input)
      const { showPage } = yield* Effect.promise(() => import("../showPage.js"))
      return yield* showPage(issuePath(identifier), { about: { id, identifier } })
    })
})
