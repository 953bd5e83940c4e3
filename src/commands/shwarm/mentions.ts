import * as Effect from "effect/Effect"
import { type Mention, Mentions, shaped } from "../../schemas/shwarm/replies.js"
import { block, dim, line, type View } from "../../schemas/view.js"
import { Output } from "../../services/Output.js"
import { Stdio } from "../../services/Stdio.js"
import { followMentions } from "../../services/shwarm/follow.js"
import { actingAs } from "../../services/shwarm/Settings.js"
import { Shwarm } from "../../services/shwarm/Shwarm.js"
import { streamingCommand } from "../kernel/Command.js"
import { Flag } from "../kernel/Param.js"
import { refuseFlags } from "./params.js"

const show = ({ at, author, addressed, url, text }: Mention): View => {
  const characters = [...text.replace(/\s+/g, " ")]
  const excerpt = characters.slice(0, 200).join("") + (characters.length > 200 ? "…" : "")
  return [line(dim(at), `  ${author} to ${addressed}  ${url}`), block(excerpt, 2)]
}

export const mentions = streamingCommand({
  summary: "List the posts that mention a name, or keep watching for them",
  example: "shwarm mentions --to @you/agent --follow",
  params: {
    to: Flag.text("--to", "This name and those under it (default: the profile's)"),
    since: Flag.text("--since", "List those after this post id"),
    before: Flag.text("--before", "List those before this post id"),
    limit: Flag.integer("--limit", "How many a page holds (default: 50)", { min: 1, max: 100 }),
    follow: Flag.boolean("--follow", "Print each new one, oldest first; in a pipe, one JSON object a line"),
    interval: Flag.integer("--interval", "Seconds between looks (default: 60)", { min: 10, max: 86_400 })
  },
  streams: false,
  endsOnSignal: ({ follow }) => follow,
  run: ({ since, before, limit, follow, interval, ...values }) =>
    Effect.gen(function* () {
      yield* refuseFlags(follow, { "--before": before }, "does not go with --follow")
      yield* refuseFlags(!follow, { "--interval": interval }, "needs --follow")
      const output = yield* Output
      const to = yield* actingAs(values.to, "--to")
      if (follow) {
        const isForPerson = !output.isJson && (yield* Stdio).isTerminal.stdout
        const print = (mention: Mention) => (isForPerson ? output.print(show(mention)) : output.jsonLine(mention))
        yield* followMentions({ to, since, limit }, interval ?? 60, print)
        return 0
      }
      const { json } = yield* Effect.flatMap((yield* Shwarm).mentions({ to, since, before, limit }), shaped(Mentions))
      yield* output.isJson
        ? output.json(json)
        : output.print(json.mentions.length > 0 ? json.mentions.map(show) : "No mentions.")
      if (json.next)
        yield* output.note(
          `Older mentions: shwarm mentions --to ${to}${since ? ` --since ${since}` : ""} --before ${json.next}`
        )
      return 0
    })
})
