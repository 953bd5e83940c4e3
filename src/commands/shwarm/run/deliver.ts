import * as Effect from "effect/Effect"
import { Stopped } from "../../../schemas/shwarm/errors.js"
import { parseFileLink } from "../../../schemas/shwarm/links.js"
import { shownField } from "../../../schemas/shwarm/Reply.js"
import { Input } from "../../../services/Input.js"
import { isReply, linkLog, logPathOf, postReport, type SavedReport } from "../../../services/shwarm/run/savedReport.js"
import { describeCheck } from "../check.js"

export const howToPost = (saved: SavedReport) => [
  `The run is saved, and its log is ${logPathOf(saved)}.`,
  // A rehearsal may have no name to post as.
  saved.report.as !== undefined &&
    `To post it: shwarm run --report ${saved.path}${saved.log_sha256 ? " --log-url <url>" : ""}`
]

const askForLogUrl = Effect.fnUntraced(function* (saved: SavedReport) {
  const input = yield* Input
  const task = `The log is too large to post. Publish ${logPathOf(saved)} at a public https address`
  const answer = input.canAsk && !input.yes ? (yield* input.ask(`${task}, and enter it: `)).trim() : ""
  return answer || (yield* new Stopped({ code: "log_needs_link", message: `${task}, and give it as --log-url.` }))
})

/** Posts a saved run, first linking its log if an address is given or needed. */
export const deliver = Effect.fnUntraced(function* (saved: SavedReport, logUrl: string | undefined) {
  const address = logUrl ?? (saved.log_sha256 && (yield* askForLogUrl(saved)))
  const reply = yield* postReport(address ? yield* linkLog(saved, (yield* parseFileLink(address)).url) : saved)
  return { json: reply.json, text: isReply(saved) ? shownField(reply, "url") : describeCheck(reply) }
})
