import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { InputOf } from "../../schemas/chaotic/contract.js"
import {
  type IssueType,
  issueTypeAliases,
  issueTypes,
  priorities,
  sortKeys,
  sortOrders,
  statuses
} from "../../schemas/chaotic/enums.js"
import { Refused, type TrackerError } from "../../schemas/chaotic/errors.js"
import { whole } from "../../schemas/chaotic/fields.js"
import type { Edit } from "../../services/chaotic/checks/close.js"
import { call } from "../../services/chaotic/Tracker.js"
import {
  flag,
  identifier,
  jsonTool,
  limit,
  maybe,
  maybeText,
  project,
  projectIn,
  type TeamField,
  text,
  withDefault,
  wrapped
} from "./fields.js"

const status = Schema.Literal(...statuses)
const priority = Schema.Literal(...priorities)
const estimate = maybe(whole(0, 100))
const attest = maybe(
  Schema.Record({ key: Schema.String, value: Schema.String }).annotations({
    description: "A note for each ritual's name"
  })
)
const description = maybeText("Markdown")

/** A word that is no type is passed on, for the contract to refuse. */
export const issueTypeOf = (word: string) => {
  const spelled = word.trim().toLowerCase()
  return (Object.hasOwn(issueTypeAliases, spelled) ? issueTypeAliases[spelled] : spelled) as IssueType
}

export const labelsOf = (list: string | undefined) => list?.split(",").flatMap((name) => name.trim() || [])

/** Moves or updates an issue, or attests one of its rituals, which may close it. */
export type EditIssue<R> = <N extends Edit>(name: N, input: InputOf<N>) => Effect.Effect<object, TrackerError, R>

export const issueTools = <R>(team: TeamField, edit: EditIssue<R>) => ({
  issue_list: jsonTool({
    description: "List or search issues. To find work to start, use issue_ready or issue_next.",
    readOnly: true,
    input: Schema.Struct({
      status: maybe(Schema.Array(status)),
      priority: maybe(Schema.Array(priority)),
      assignee: maybeText("me, unassigned, or a name"),
      label: maybeText("Names, comma-separated; all must match"),
      search: maybeText("Text in the title, description or identifier"),
      sprint: maybeText("current, next, or a name"),
      epic: maybeText("Only this issue's children"),
      project,
      all_projects: flag,
      limit: limit(50, 500),
      sort_by: withDefault(Schema.Literal(...sortKeys.filter((key) => key !== "random")), "updated"),
      order: withDefault(Schema.Literal(...sortOrders), "desc"),
      ...team
    }),
    run: ({ epic, label, search, ...filters }) =>
      filters.sprint !== undefined && filters.all_projects && filters.project === undefined
        ? new Refused({
            code: "conflicting_options",
            message: "A sprint is in one project, so it cannot go with all_projects."
          })
        : Effect.map(
            call("issues.list", { ...filters, parent: epic, label: labelsOf(label), search: search || undefined }),
            wrapped("issues")
          )
  }),

  issue_view: jsonTool({
    description: "Read an issue with its comments, sub-issues and links.",
    readOnly: true,
    input: Schema.Struct({ identifier }),
    run: ({ identifier }) => call("issues.show", { issue: identifier })
  }),

  issue_create: jsonTool({
    description: "Create an issue.",
    input: Schema.Struct({
      title: Schema.String,
      description,
      status: withDefault(status, "backlog"),
      priority: withDefault(priority, "no_priority"),
      issue_type: withDefault(text(issueTypes.join(", ")), "task"),
      estimate,
      project,
      parent: maybeText("The issue that it is part of"),
      ...team
    }),
    run: ({ team, issue_type, ...fields }) =>
      Effect.flatMap(projectIn(team, fields.project), (project) =>
        call("issues.create", { ...fields, project, issue_type: issueTypeOf(issue_type) })
      )
  }),

  issue_update: jsonTool({
    description: "Change an issue's fields, after attesting any rituals.",
    input: Schema.Struct({
      identifier,
      status: maybe(status),
      priority: maybe(priority),
      estimate,
      title: maybeText(),
      description,
      assignee: maybeText("me, a name, or unassigned to clear"),
      attest
    }),
    run: ({ identifier, attest, ...changes }) =>
      Object.keys({ ...changes, ...attest }).length === 0
        ? new Refused({ code: "no_changes", message: "Nothing to change: no fields were given." })
        : edit("issues.update", { issue: identifier, attest, ...changes })
  }),

  issue_comment: jsonTool({
    description: "Comment on an issue, and optionally hand it to someone.",
    input: Schema.Struct({ identifier, content: text("Markdown"), assign_to: maybeText("me or a name") }),
    run: ({ identifier, ...comment }) => call("comments.create", { issue: identifier, ...comment })
  }),

  issue_start: jsonTool({
    description: "Claim an issue and start it. Calling it again renews the lease.",
    input: Schema.Struct({ identifier, lease_seconds: maybe(whole(1)), attest }),
    run: ({ identifier, ...rest }) => call("issues.claim", { issue: identifier, ...rest })
  }),

  issue_close: jsonTool({
    description: "Mark an issue as done. A refusal says what is still needed.",
    input: Schema.Struct({ identifier, attest }),
    run: ({ identifier, attest }) => edit("issues.move", { issue: identifier, status: "done", attest })
  }),

  ritual_attest: jsonTool({
    description: "Say how you did a ritual. A claim or close that waited only for it then goes ahead.",
    input: Schema.Struct({
      ritual: text("Its name"),
      identifier: maybeText("The issue; leave it out for a sprint's ritual"),
      note: maybeText("An answer to its prompt"),
      project
    }),
    run: ({ identifier, ...rest }) => edit("attestations.attest", { issue: identifier, ...rest })
  }),

  issue_ready: jsonTool({
    description: "List the unblocked, unassigned issues that can be started now, best first.",
    readOnly: true,
    input: Schema.Struct({
      mine: flag,
      include_assigned: flag,
      project,
      all_projects: flag,
      limit: limit(20, 500),
      ...team
    }),
    run: (filters) => Effect.map(call("issues.ready", filters), wrapped("issues"))
  })
})
