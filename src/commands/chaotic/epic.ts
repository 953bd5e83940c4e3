import * as Effect from "effect/Effect"
import type { OutputOf } from "../../schemas/chaotic/contract.js"
import { Refused } from "../../schemas/chaotic/errors.js"
import { table } from "../../schemas/view.js"
import { call } from "../../services/chaotic/Tracker.js"
import { Output } from "../../services/Output.js"
import { command } from "../kernel/Command.js"
import { createParams, requireTitle } from "./issue/create.js"
import { identifier, statusFlag } from "./issue/params.js"
import { did, issueDetail } from "./issue/views.js"
import { limitFlag, listing, projectFlag } from "./shared.js"
import { commands } from "./tree.js"

/** Under `--json` it has its issues, and otherwise their statuses may stand for them. */
type Epic = OutputOf<"issues.list">["items"][number]

/** Canceled work counts for nothing, either way. */
const progressOf = ({ sub_issues = [], sub_issue_statuses = sub_issues.map(({ status }) => status) }: Epic) => {
  const counted = sub_issue_statuses.filter((status) => status !== "canceled")
  return `${counted.filter((status) => status === "done").length}/${counted.length}`
}

const { issue_type: _type, epic: _epic, idempotencyKey: _key, ...epicParams } = createParams

const create = command({
  summary: "Create an epic: an issue that holds others, and is never ready itself",
  example: 'chaotic epic create "Single sign-on" --priority high',
  params: epicParams,
  run: ({ words, title, description, ...fields }) =>
    Effect.flatMap(requireTitle(words ?? title), (title) =>
      call("issues.create", { ...fields, title, description: description || undefined, issue_type: "epic" })
    ),
  text: did("Created")
})

const list = command({
  summary: "List the project's epics with their progress",
  example: "chaotic epic list --status in_progress",
  params: { status: statusFlag("--status", "Only these statuses").list(), project: projectFlag, limit: limitFlag(50) },
  run: (filters) =>
    Effect.gen(function* () {
      const include = (yield* Output).isJson ? "sub_issues" : "sub_issue_statuses"
      const { items, more } = yield* call("issues.list", { ...filters, issue_type: "epic", include })
      const withChildren = (epic: Epic) =>
        epic[include]
          ? Effect.succeed(epic)
          : Effect.map(call("issues.children", { issue: epic.id }), ({ items }) => ({ ...epic, sub_issues: items }))
      return { items: yield* Effect.forEach(items, withChildren), more }
    }),
  ...listing<Epic>("No epics.", (epics) =>
    table(epics, {
      ID: (epic) => epic.identifier,
      STATUS: (epic) => epic.status,
      DONE: progressOf,
      "TITLE~": (epic) => epic.title
    })
  )
})

const show = command({
  summary: "Show an epic with its issues and comments",
  example: "chaotic epic show APP-12",
  params: { issue: identifier },
  run: (input) =>
    Effect.filterOrFail(
      call("issues.show", input),
      ({ issue_type }) => issue_type === "epic",
      ({ identifier, issue_type }) =>
        new Refused({
          code: "not_an_epic",
          message: `${identifier} is a ${issue_type}, not an epic.`,
          hint: `See it with: chaotic issue show ${identifier}`
        })
    ),
  text: (epic) => [issueDetail(epic), "", `${progressOf(epic)} done`]
})

export const epic = commands({ summary: "Group issues under epics", children: { list, show, create } })
