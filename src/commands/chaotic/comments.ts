import type { TeamComment } from "../../schemas/chaotic/comments.js"
import { table } from "../../schemas/view.js"
import { call } from "../../services/chaotic/Tracker.js"
import { command } from "../kernel/Command.js"
import { limitFlag, listing, when } from "./shared.js"

export const comments = command({
  summary: "Show the team's recent comments on issues and documents, newest first",
  example: "chaotic comments --limit 50",
  params: { limit: limitFlag(20) },
  run: (input) => call("comments.recent", input),
  ...listing<TeamComment>("No comments.", (all) =>
    table(all, {
      WHEN: (comment) => when(comment.created_at),
      "WHO~": (comment) => comment.author_name,
      "ON~": (comment) => comment.issue_identifier ?? comment.document_title,
      "COMMENT~": (comment) => comment.content
    })
  )
})
