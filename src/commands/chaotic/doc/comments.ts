import * as Effect from "effect/Effect"
import { call } from "../../../services/chaotic/Tracker.js"
import { confirm } from "../../../services/Input.js"
import { command } from "../../kernel/Command.js"
import { Arg } from "../../kernel/Param.js"
import { done } from "../shared.js"
import { document } from "./params.js"

const content = Arg.textOrStdin("content", "The text, in Markdown")
const commentId = Arg.text("comment_id", "The comment's id, as doc show prints it")

export const comment = command({
  summary: "Comment on a document",
  example: 'chaotic doc comment D-91 "The second step is out of date"',
  params: { document, content },
  run: (input) => call("documents.comment", input),
  text: ({ id }, { document }) => done("Commented", `on ${document} (${id})`)
})

export const commentEdit = command({
  summary: "Change one of your comments",
  example: 'chaotic doc comment-edit D-91 COMMENT_ID "The third step is out of date"',
  params: { document, comment: commentId, content },
  run: (input) => call("documents.editComment", input),
  text: ({ id }) => done("Updated", `the comment ${id}`)
})

export const commentDelete = command({
  summary: "Delete one of your comments",
  example: "chaotic doc comment-delete D-91 COMMENT_ID --yes",
  params: { document, comment: commentId },
  run: (input) =>
    Effect.zipRight(confirm(`Delete that comment from ${input.document}?`), call("documents.deleteComment", input)),
  text: (_, { document }) => done("Deleted", `the comment from ${document}`)
})
