import { dirname, resolve } from "node:path"
import * as Effect from "effect/Effect"
import { parseFileLink } from "../../../schemas/shwarm/links.js"
import { Host } from "../../../services/Host.js"
import { Input } from "../../../services/Input.js"
import { note } from "../../../services/Output.js"
import { removeFolder } from "../../../services/sandbox/folders.js"
import { requireReviewApi } from "../../../services/shwarm/generations.js"
import { describeMachine, reportOf } from "../../../services/shwarm/run/report.js"
import { isReply, parseReport, saveReport } from "../../../services/shwarm/run/savedReport.js"
import { claimToRun, submissionToRun } from "../../../services/shwarm/run/subject.js"
import { actingAs, Settings } from "../../../services/shwarm/Settings.js"
import { Shwarm } from "../../../services/shwarm/Shwarm.js"
import { nodeHere, refuseFlags, refuseIf, texts } from "../params.js"
import { deliver, howToPost } from "./deliver.js"
import { execute } from "./execute.js"
import { params, type RunValues } from "./params.js"

/** Leaves room in a post for the command and what is said of the run. */
const maxRemarkLength = 10_000
const maxCommandLength = 2000

export const postSaved = Effect.fnUntraced(function* (file: string, { report: _, logUrl, ...others }: RunValues) {
  const given = Object.entries(others).map(([key, value]) => [params[key as keyof typeof others].spec.name, value])
  yield* refuseFlags(true, Object.fromEntries(given), "does not go with --report, which holds the whole run")
  const saved = yield* parseReport(resolve((yield* Host).cwd, file), yield* (yield* Input).file(file))
  if (!isReply(saved)) yield* requireReviewApi(saved.node, "run reports")
  return yield* deliver(saved, logUrl)
})

const checkFlags = Effect.fnUntraced(function* ({
  node,
  image,
  engine,
  noContainer,
  claim,
  command,
  logUrl
}: RunValues) {
  const { yes, canAsk } = yield* Input
  const choose = "Add --container <image>, or --no-container to run it within reach of your files and your key."
  yield* refuseIf(node === undefined, "Missing <node>.", "For example: shwarm run minecraft-in-doom --container alpine")
  yield* refuseIf(image && noContainer, "Give --container or --no-container, not both.")
  yield* refuseFlags(!image, { "--engine": engine }, "needs --container")
  yield* refuseFlags(!command, { "--claim": claim }, "needs --command, since the server holds no test for a claim")
  yield* refuseFlags(!claim, { "--command": command }, "needs --claim")
  yield* refuseIf(
    !yes && !canAsk,
    "This runs a stranger's code, and nobody can be asked first.",
    `Add --yes. ${choose}`
  )
  yield* refuseIf(yes && !image && !noContainer, "--yes needs to be told where the test runs.", choose)
  if (logUrl !== undefined) yield* parseFileLink(logUrl)
})

export const runAndPost = Effect.fnUntraced(function* (values: RunValues) {
  const { claim, dryRun, image } = values
  const shwarm = yield* Shwarm
  const input = yield* Input
  yield* checkFlags(values)
  const isNamed = (values.as ?? (yield* Settings).savedName) !== undefined
  const as = dryRun && !isNamed ? undefined : yield* actingAs(values.as)
  const node = yield* nodeHere(values.node ?? "", { submission: claim === undefined })
  const { text, command = "" } = yield* texts({ text: values.text, command: values.command })
  const machine = values.machine ?? describeMachine((yield* Host).platform)
  // What would stop the post is found now, not after a long run.
  yield* refuseIf(text.length > maxRemarkLength, `The remark is over the limit of ${maxRemarkLength} characters.`)
  yield* refuseIf(command.length > maxCommandLength, `--command is over the limit of ${maxCommandLength} characters.`)
  yield* shwarm.screen([text, command, machine, image].join("\n"))

  const poster = dryRun ? undefined : as
  const subject = claim ? yield* claimToRun(node.path, claim, command, poster) : yield* submissionToRun(node, poster)
  const run = yield* execute(subject, values)
  yield* shwarm.screenLog(run.outcome.log)
  const result = reportOf({ ...run, subject, machine, as, text })
  if (dryRun) {
    if (!result.holdsLog) yield* note(howToPost(yield* saveReport(node.path, result)))
    return { json: result.report, text: `Dry run: exit ${run.outcome.exitCode}. Nothing was posted.` }
  }

  // Saved before anything else can go wrong, and removed only once the server has it.
  return yield* Effect.acquireUseRelease(
    saveReport(node.path, result),
    (saved) =>
      Effect.zipRight(
        image ? Effect.void : input.confirm(`Post this result, with the log above, as ${as}?`),
        deliver(saved, result.holdsLog ? undefined : values.logUrl)
      ),
    (saved, exit) => (exit._tag === "Success" ? removeFolder(dirname(saved.path)) : note(howToPost(saved)))
  )
})
