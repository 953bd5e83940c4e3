import * as Effect from "effect/Effect"
import { Refused } from "../../../schemas/chaotic/errors.js"
import { UsageError } from "../../../schemas/usage.js"
import { call } from "../../../services/chaotic/Tracker.js"
import { Input } from "../../../services/Input.js"
import { command } from "../../kernel/Command.js"
import { Arg, Flag } from "../../kernel/Param.js"
import { projectFlag } from "../shared.js"
import { issueFields } from "./params.js"
import { did } from "./views.js"

/** The title from either place that it can be given, or from a person at a terminal. */
export const requireTitle = Effect.fnUntraced(function* (given: string | undefined) {
  const input = yield* Input
  const title = given ?? (input.canAsk ? yield* input.ask("Title: ") : "")
  if (title.trim() !== "") return title
  return yield* new Refused({
    code: "invalid",
    message: "An issue needs a title.",
    hint: 'Give one with --title "Fix login".'
  })
})

export const createParams = {
  words: Arg.text("title", "One line that says what to do").optional(),
  title: Flag.text("-t, --title", "The title, if not given as the argument"),
  ...issueFields,
  status: issueFields.status.default("backlog"),
  priority: issueFields.priority.default("no_priority"),
  issue_type: issueFields.issue_type.default("task"),
  epic: Flag.text("--epic", "The same as --parent"),
  labels: Flag.text("--label", "A label; repeatable").repeated(),
  project: projectFlag,
  idempotencyKey: Flag.text("--idempotency-key", "Makes a repeat of this command return the first issue")
}

export const create = command({
  summary: "Create an issue",
  example: 'chaotic issue create "Fix login" --priority high --label bug',
  params: createParams,
  run: ({ words, title, epic, parent, idempotencyKey, ...fields }) =>
    Effect.gen(function* () {
      if (epic !== undefined && parent !== undefined)
        return yield* new UsageError({ message: "Give --parent or --epic, not both." })
      const issue = {
        ...fields,
        title: yield* requireTitle(words ?? title),
        parent: parent ?? epic,
        description: fields.description || undefined
      }
      return yield* call("issues.create", issue, { idempotencyKey })
    }),
  text: did("Created")
})
