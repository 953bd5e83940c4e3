import * as Effect from "effect/Effect"
import { UsageError } from "../../../schemas/usage.js"
import { call } from "../../../services/chaotic/Tracker.js"
import { confirm } from "../../../services/Input.js"
import { command } from "../../kernel/Command.js"
import { Arg, Flag } from "../../kernel/Param.js"
import { done } from "../shared.js"
import { identifier } from "./params.js"

const content = Arg.textOrStdin("content", "The text, in Markdown")
const commentId = Arg.text("comment_id", "The comment's id, as issue show prints it")

export const comment = command({
  summary: "Comment on an issue",
  example: 'chaotic issue comment APP-12 "Reproduced on staging"',
  params: {
    issue: identifier,
    content: content.optional(),
    note: Flag.longText("--note, --notes", "More text, or all of it"),
    assign_to: Flag.text("--assign-to", "Also assign the issue")
  },
  run: ({ content, note, ...input }) =>
    Effect.gen(function* () {
      if (content === undefined && note === undefined) {
        return yield* new UsageError({
          message: "Missing <content>.",
          hint: "Give the text as an argument, or with --note."
        })
      }
      return yield* call("comments.create", { ...input, content: [content, note].filter(Boolean).join("\n") })
    }),
  text: ({ id }, { issue }) => done("Commented", `on ${issue.toUpperCase()} (${id})`)
})

export const commentEdit = command({
  summary: "Change one of your comments",
  example: 'chaotic issue comment-edit APP-12 COMMENT_ID "Reproduced locally"',
  params: { issue: identifier, comment: commentId, content },
  run: (input) => call("comments.update", input),
  text: ({ id }) => done("Updated", `the comment ${id}`)
})

export const commentDelete = command({
  summary: "Delete one of your comments",
  example: "chaotic issue comment-delete APP-12 COMMENT_ID --yes",
  params: { issue: identifier, comment: commentId },
  run: (input) => Effect.zipRight(confirm(`Delete that comment from ${input.issue}?`), call("comments.delete", input)),
  text: ({ identifier }) => done("Deleted", `the comment from ${identifier}`)
})
