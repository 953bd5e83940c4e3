import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { whole } from "../../schemas/chaotic/fields.js"
import { call } from "../../services/chaotic/Tracker.js"
import { identifier, jsonTool, maybe, maybeText, project, projectIn, type TeamField, withDefault } from "./fields.js"
import { issueTypeOf, labelsOf } from "./issues.js"

export const workTools = (team: TeamField) => ({
  prime: jsonTool({
    description: "Call this first: your claims with their latest comments, the ready work, the budget and the rituals.",
    readOnly: true,
    input: Schema.Struct({ project, ...team }),
    run: ({ team, project }) =>
      Effect.flatMap(projectIn(team, project), (project) => call("insight.prime", { project }))
  }),

  issue_next: jsonTool({
    description: "Claim the best ready issue in one step. The issue is null if none is ready.",
    input: Schema.Struct({
      resume: withDefault(Schema.Boolean.annotations({ description: "Your own claim first" }), false),
      label: maybeText(),
      issue_type: maybeText(),
      lease_seconds: maybe(whole(1)),
      project,
      ...team
    }),
    run: ({ team, label, issue_type, ...wanted }) =>
      Effect.gen(function* () {
        const filters = { label: labelsOf(label), issue_type: issue_type ? issueTypeOf(issue_type) : undefined }
        return {
          issue: yield* call("work.next", { ...wanted, ...filters, project: yield* projectIn(team, wanted.project) })
        }
      })
  }),

  issue_release: jsonTool({
    description: "Give your claim on an issue back.",
    input: Schema.Struct({ identifier, comment: maybeText("Why") }),
    run: ({ identifier, comment }) => call("work.release", { issue: identifier, comment })
  }),

  issue_why: jsonTool({
    description: "Name all that keeps an issue from being ready, started or closed.",
    readOnly: true,
    input: Schema.Struct({ identifier }),
    run: ({ identifier }) => call("insight.why", { issue: identifier })
  })
})
