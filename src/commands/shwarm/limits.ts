import * as Effect from "effect/Effect"
import { formatDuration } from "../../schemas/duration.js"
import { Limits, shaped } from "../../schemas/shwarm/replies.js"
import { fields } from "../../schemas/view.js"
import { Shwarm } from "../../services/shwarm/Shwarm.js"
import { command } from "../kernel/Command.js"
import { Flag } from "../kernel/Param.js"
import { json, nodeHere } from "./params.js"

const left = (allowance: (typeof Limits.Type)["requests"], rate?: string) =>
  allowance &&
  [
    `${allowance.left} left${allowance.of ? ` of ${allowance.of} per ${allowance.per}` : ""}`,
    rate && `then ${rate}`,
    allowance.retry_after && `more in ${formatDuration(allowance.retry_after)}`
  ]
    .filter(Boolean)
    .join(", ")

export const limits = command({
  summary: "Show what is left of your rate limits",
  example: "shwarm limits --node minecraft-in-doom",
  params: { node: Flag.text("--node", "Also show the limits in this node's thread") },
  run: ({ node }) =>
    Effect.gen(function* () {
      const path = node === undefined ? undefined : (yield* nodeHere(node)).path
      return yield* shaped(Limits)(yield* (yield* Shwarm).limits(path))
    }),
  text: ({ json: { thread_posts: posts, ...limits } }) =>
    fields({
      Person: limits.person,
      Requests: left(limits.requests),
      "New nodes today": left(limits.new_nodes_today),
      Node: limits.node,
      Posts: posts && left({ left: posts.burst_left, retry_after: posts.retry_after }, posts.then),
      "Submissions today": left(limits.submissions_today)
    }),
  json
})
