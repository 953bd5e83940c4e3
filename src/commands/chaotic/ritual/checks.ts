import * as Effect from "effect/Effect"
import type { Run } from "../../../schemas/chaotic/attestations.js"
import { commitOf, notInLimbo, notPending, wrongTrigger } from "../../../schemas/chaotic/gateErrors.js"
import { block, dim, line, styled, table } from "../../../schemas/view.js"
import * as Checks from "../../../services/chaotic/checks/run.js"
import * as Trust from "../../../services/chaotic/checks/trust.js"
import { call } from "../../../services/chaotic/Tracker.js"
import { command } from "../../kernel/Command.js"
import { Flag } from "../../kernel/Param.js"
import { done, limitFlag, listing, when } from "../shared.js"
import { ritualName, ticketFlag } from "./params.js"
import { standingOf } from "./standing.js"
import { outcomeView } from "./views.js"

const resultOf = ({ exit_code }: Run) =>
  exit_code === 0 ? styled("green", "Passed") : styled("red", `Failed with exit ${exit_code}`)

export const verify = command({
  summary: "Run a ritual's command in this checkout, and record the result",
  example: "chaotic ritual verify tests --ticket APP-12",
  params: {
    ritual: ritualName,
    issue: ticketFlag,
    timeout: Flag.duration("--timeout", "Stop the command after this long (default: 30m)")
  },
  run: ({ ritual: name, issue: ref, timeout }) =>
    Effect.gen(function* () {
      // A run takes long, so whatever would keep it from being recorded is found first.
      const issue = ref === undefined ? undefined : yield* call("issues.get", { issue: ref })
      const ritual = yield* call("rituals.get", { ritual: name, project: issue?.project_id })
      yield* wrongTrigger(ritual, issue !== undefined) ?? Effect.void
      const { pending_rituals, completed_rituals } = yield* standingOf(issue?.id)
      if (![...pending_rituals, ...completed_rituals].some(({ id }) => id === ritual.id)) {
        return yield* issue || pending_rituals.length > 0 ? notPending(name, issue?.identifier) : notInLimbo()
      }
      return yield* Checks.verify(ritual, issue?.identifier, timeout)
    }),
  text: (run) => [
    run.exit_code !== 0 && block(Checks.tailOf(run)),
    line(resultOf(run), `: ${run.ritual_name} for ${run.outcome.subject}, on ${commitOf(run)}`),
    outcomeView(run.outcome)
  ],
  exitCode: ({ exit_code }) => (exit_code === 0 ? 0 : 1)
})

export const trust = command({
  summary: "Allow a ritual's present command to run from this chaotic home",
  example: "chaotic ritual trust tests",
  params: { ritual: ritualName },
  run: (target) =>
    Effect.gen(function* () {
      const ritual = yield* call("rituals.get", target)
      const run = yield* Checks.commandOf(ritual)
      yield* Trust.trust(ritual)
      return { trusted: true, name: ritual.name, run, container: ritual.container }
    }),
  text: (check) => [done("Trusted", `${check.name} to run ${Trust.whereItRuns(check)}:`), block(check.run, 2)]
})

const runListing = listing<Run>("It has not been run.", (runs) => [
  table(runs, {
    WHEN: (run) => when(run.created_at),
    RESULT: (run) => (run.voided_at ? dim("Voided") : resultOf(run)),
    COMMIT: commitOf,
    "BY~": (run) => run.user_name
  }),
  runs.slice(0, 1).map((last) => ["", dim("The last log:"), block(Checks.logOf(last))])
])

export const runs = command({
  summary: "List the runs of a ritual's command, newest first, with the last one's log",
  example: "chaotic ritual runs tests --ticket APP-12",
  params: { ritual: ritualName, issue: Flag.text("--ticket", "Only this issue's"), limit: limitFlag(10) },
  run: (input) => call("attestations.runs", input),
  ...runListing
})
