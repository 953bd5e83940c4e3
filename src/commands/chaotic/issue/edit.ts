import * as Effect from "effect/Effect"
import { Refused } from "../../../schemas/chaotic/errors.js"
import { editWithChecks } from "../../../services/chaotic/checks/close.js"
import { call } from "../../../services/chaotic/Tracker.js"
import { confirm } from "../../../services/Input.js"
import { command, type Values } from "../../kernel/Command.js"
import { Arg, Flag } from "../../kernel/Param.js"
import { done, hasChanges, nothingToChange, setOrClear } from "../shared.js"
import { attestFlag, identifier, issueFields, notesOf } from "./params.js"
import { did } from "./views.js"

const updateParams = {
  issue: identifier,
  title: Flag.text("--title", "Its new title"),
  ...issueFields,
  noParent: Flag.boolean("--no-parent", "Take it out of its parent"),
  noSprint: Flag.boolean("--no-sprint", "Take it out of its sprint"),
  add_labels: Flag.text("-l, --label", "Add a label; repeatable").repeated(),
  remove_labels: Flag.text("--remove-label", "Remove a label; repeatable").repeated(),
  attest: attestFlag,
  attestsAll: Flag.boolean("--unceremoniously-attest-all-rituals", "Attest all that --note alone can satisfy"),
  note: Flag.longText("--note", "The note for attesting them all")
}

const isEmptyUpdate = ({
  issue: _,
  noParent,
  noSprint,
  attestsAll,
  note: _note,
  ...changes
}: Values<typeof updateParams>) => !noParent && !noSprint && !attestsAll && !hasChanges(changes)

export const update = command({
  summary: "Change an issue",
  example: "chaotic issue update APP-12 --priority urgent --description @notes.md",
  params: updateParams,
  run: (values) =>
    Effect.gen(function* () {
      const { noParent, noSprint, attest, attestsAll, note, ...changes } = values
      if (isEmptyUpdate(values)) return yield* call("issues.get", { issue: values.issue })
      if (attestsAll && !note?.trim()) {
        return yield* new Refused({
          code: "note_required",
          message: "Attesting every ritual at once needs a --note.",
          hint: "For one ritual, use --attest name:note."
        })
      }
      return yield* editWithChecks("issues.update", {
        ...changes,
        parent: yield* setOrClear("parent", changes.parent, noParent),
        sprint: yield* setOrClear("sprint", changes.sprint, noSprint),
        attest: notesOf(attest),
        attest_all: attestsAll ? note : undefined
      })
    }),
  text: (issue, values) => (isEmptyUpdate(values) ? nothingToChange : did("Updated")(issue)),
  // An empty value is often a shell substitution that came out empty.
  remark: ({ identifier }, { description, note, attestsAll }) => [
    description?.trim() === "" &&
      `The description was cleared. The earlier text is in: chaotic issue history ${identifier}`,
    note !== undefined && !attestsAll && "--note was not used: it goes with --unceremoniously-attest-all-rituals."
  ]
})

export const assign = command({
  summary: "Assign an issue, or with no assignee, unassign it",
  example: "chaotic issue assign APP-12 me",
  params: {
    issue: identifier,
    assignee: Arg.text("assignee", "me, a name or an e-mail address").optional(),
    comment: Flag.longText("--comment", "Also add this comment")
  },
  run: ({ issue, assignee = null, comment }) =>
    call("issues.update", { issue, assignee, comment: comment || undefined }),
  text: ({ identifier, assignee_id, assignee_name }, { assignee }) =>
    assignee_id ? done("Assigned", `${identifier} to ${assignee_name ?? assignee}`) : done("Unassigned", identifier)
})

const shift = (name: string, summary: string, step: 1 | -1) =>
  command({
    summary,
    example: `chaotic issue ${name} APP-12`,
    params: { issue: identifier },
    run: ({ issue }) => call("issues.shiftPriority", { issue, step }),
    text: ({ identifier, priority }) => `${identifier} has priority ${priority}`
  })

export const escalate = shift("escalate", "Raise an issue's priority one step", 1)
export const deescalate = shift("deescalate", "Lower an issue's priority one step", -1)

export const remove = command({
  summary: "Delete an issue with its comments and links",
  example: "chaotic issue delete APP-12 --yes",
  params: { issue: identifier },
  run: (input) =>
    Effect.gen(function* () {
      const { id, identifier, title } = yield* call("issues.get", input)
      yield* confirm(`Delete ${identifier} (${title})?`)
      return yield* call("issues.delete", { issue: id })
    }),
  text: ({ identifier }) => done("Deleted", identifier)
})
