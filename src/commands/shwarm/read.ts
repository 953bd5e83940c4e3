import * as Effect from "effect/Effect"
import { parseNode } from "../../schemas/shwarm/addresses.js"
import { block } from "../../schemas/view.js"
import { Shwarm } from "../../services/shwarm/Shwarm.js"
import { command } from "../kernel/Command.js"
import { Flag } from "../kernel/Param.js"
import { format, json, nodeArg, refuseIf } from "./params.js"

export const read = command({
  summary: "Print a node's prompt, or with /s/<n> one of its submissions",
  example: "shwarm read minecraft-in-doom/block-placement",
  params: { node: nodeArg, before: Flag.text("--before", "Show the posts before this post id") },
  run: ({ node, ...values }) =>
    Effect.gen(function* () {
      const own = yield* Shwarm
      const { path, submission, origin = own.server, ...address } = yield* parseNode(node)
      const before = values.before ?? address.before
      yield* refuseIf(submission && before, "--before pages a node's posts, and a submission has none.")
      yield* own.screen(`${node} ${before}`)
      const shwarm = origin === own.server ? own : yield* Shwarm.make({ server: origin, onWarning: own.warn })
      if (shwarm !== own) yield* own.warn(`${origin} is not the server in use, so it is read without your key.`)
      const query = { format: yield* format, before }
      return yield* submission ? shwarm.getSubmission(path, submission, query) : shwarm.getNode(path, query)
    }),
  text: (reply) => block(reply.text),
  json
})
