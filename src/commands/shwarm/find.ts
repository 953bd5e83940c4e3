import * as Effect from "effect/Effect"
import { sorts } from "../../schemas/shwarm/requests.js"
import { block } from "../../schemas/view.js"
import { findShwarms } from "../../services/shwarm/generations.js"
import { command } from "../kernel/Command.js"
import { Flag } from "../kernel/Param.js"
import { format, json, refuseIf, textArg, texts } from "./params.js"

export const find = command({
  summary: "List live shwarms, hot first, or search them",
  example: "shwarm find lead pipes --tag maps",
  params: {
    words: textArg("Words and #tags to search for", false),
    newest: Flag.boolean("--new", "List the newest first"),
    closed: Flag.boolean("--closed", "List those that have ended"),
    passed: Flag.boolean("--passed", "List those that passed"),
    sort: Flag.choice("--sort", "Order by", sorts),
    tag: Flag.text("--tag", "List only those with this tag"),
    after: Flag.text("--after", "Continue from a list's next page")
  },
  run: ({ words, newest, closed, passed, sort, tag, after }) =>
    Effect.gen(function* () {
      yield* refuseIf(
        [newest, closed, passed].filter(Boolean).length > 1,
        "Give only one of --new, --closed and --passed."
      )
      yield* refuseIf(newest && sort, "Give --new or --sort, not both.")
      const { q } = yield* texts({ q: words })
      const tab = newest ? "new" : closed ? "closed" : passed ? "passed" : undefined
      return yield* findShwarms({ format: yield* format, tab, sort, q: q || undefined, tag, after })
    }),
  text: (reply) => block(reply.text),
  json
})
