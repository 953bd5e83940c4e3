import { delimiter, join } from "node:path"
import * as Effect from "effect/Effect"
import type { Run } from "../../../schemas/chaotic/attestations.js"
import { holdsCredential } from "../../../schemas/chaotic/credentialShapes.js"
import { Refused } from "../../../schemas/chaotic/errors.js"
import { dim } from "../../../schemas/view.js"
import { Files } from "../../Files.js"
import { Host, withoutCredentials } from "../../Host.js"
import { note } from "../../Output.js"
import { Sandbox } from "../../Sandbox.js"
import { engines } from "../../sandbox/Job.js"
import { call } from "../Tracker.js"
import { inspectCheckout } from "./checkout.js"
import { type Check, requireTrust } from "./trust.js"

const defaultTimeLimitSeconds = 30 * 60
const maxLogBytes = 200_000
const tailLines = 30
const tailCharacters = 4000

const installedEngine = Effect.gen(function* () {
  const files = yield* Files
  const folders = (yield* Host).env.PATH?.split(delimiter) ?? []
  for (const engine of engines) {
    if (yield* Effect.exists(folders, (folder) => Effect.map(files.stat(join(folder, engine)), Boolean))) return engine
  }
  return engines[0]
})

export const commandOf = ({ name, run }: Check) =>
  run
    ? Effect.succeed(run)
    : new Refused({ code: "no_command", message: `${name} has no command.`, hint: `See: chaotic ritual show ${name}` })

/** Runs a checked ritual's command in the working directory's checkout, and succeeds with what to tell the tracker. */
const runHere = Effect.fnUntraced(
  function* (check: Check & { readonly id: string }, issue?: string, timeLimitSeconds = defaultTimeLimitSeconds) {
    const { id, name, container = null } = check
    const run = yield* commandOf(check)
    yield* requireTrust(check)
    const { folder, ...state } = yield* inspectCheckout
    yield* note(dim(`Running ${name}: ${run}`))
    const outcome = yield* (yield* Sandbox).run({
      command: ["sh", "-c", run],
      folder,
      ...(container
        ? { container: { engine: yield* installedEngine, image: container, namePrefix: "chaotic-check" } }
        : { env: withoutCredentials((yield* Host).env) }),
      timeLimitSeconds,
      maxLogBytes
    })
    const log = outcome.log.replaceAll("\0", "") + (outcome.timedOut ? "\n[stopped at the time limit]\n" : "")
    const report = { run, container, exit_code: outcome.exitCode, log: holdsCredential(log) ? null : log, ...state }
    return { ritual: id, issue, ...report }
  },
  Effect.provide(Sandbox.layer),
  Effect.catchTag(
    "SandboxError",
    ({ message, hint }) => new Refused({ code: "run_failed", message: `The check could not be run. ${message}`, hint })
  )
)

export const logOf = ({ log }: Run) => log?.trimEnd() ?? "[the log held a credential, so it was not kept]"

export const tailOf = (run: Run) => logOf(run).slice(-tailCharacters).split("\n").slice(-tailLines).join("\n")

/** Only a clean tree on the same commit is known to be the code that the last run saw. */
const mayHaveChanged = Effect.fnUntraced(function* (ritual: string, issue: string) {
  const [last] = (yield* call("attestations.runs", { ritual, issue, limit: 1 })).items
  const here = yield* inspectCheckout
  return last === undefined || last.dirty || here.dirty || last.git_commit !== here.git_commit
})

interface Scrutiny {
  readonly recheck: boolean
  /** The id of a check that has only just been run. */
  readonly except?: string
}

/** The checks that the issue owes before it can close, and with `recheck` those that passed on what may be other code. */
export const closingChecksOf = Effect.fnUntraced(function* (issue: string, { recheck, except }: Scrutiny) {
  const { pending_rituals, completed_rituals } = yield* call("attestations.ofIssue", { issue })
  const all = [...pending_rituals, ...completed_rituals].filter(
    ({ id, run, trigger }) => run && trigger === "ticket_close" && id !== except
  )
  const passed = all.filter(({ attestation }) => recheck && attestation !== null)
  return {
    owed: all.filter(({ attestation }) => attestation === null),
    outdated: yield* Effect.filter(passed, ({ id }) => mayHaveChanged(id, issue))
  }
})

/**
 * Runs the issue's closing checks in the working directory's checkout. It succeeds with the runs, which may be none,
 * and fails with the code `check_failed` at the first that does not pass.
 */
export const runClosingChecks = Effect.fnUntraced(function* (issue: string, scrutiny: Scrutiny) {
  const { owed, outdated } = yield* closingChecksOf(issue, scrutiny)
  // The outdated come first, since the last pending pass sets off a close that is waiting.
  return yield* Effect.forEach([...outdated, ...owed], (check) =>
    Effect.filterOrFail(
      Effect.flatMap(runHere(check, issue), (report) => call("attestations.recordRun", report)),
      ({ exit_code }) => exit_code === 0,
      (run) =>
        new Refused({
          code: "check_failed",
          message: `The check ${check.name} failed with exit ${run.exit_code}.\n${tailOf(run)}`.trimEnd(),
          hint: `Fix it, then run: chaotic issue close ${run.outcome.subject}`,
          details: { ritual: check.name, exit_code: run.exit_code }
        })
    )
  )
})

/** Runs a check and records the run. If that is the last step of a waiting close, its outdated checks are run first. */
export const verify = Effect.fnUntraced(function* (...args: Parameters<typeof runHere>) {
  const report = yield* runHere(...args)
  const { issue, ritual, exit_code } = report
  const first = yield* Effect.either(call("attestations.recordRun", { ...report, recheck: exit_code === 0 }))
  if (first._tag === "Right" || first.left.code !== "checks_passed_earlier" || issue === undefined) return yield* first
  yield* runClosingChecks(issue, { recheck: true, except: ritual })
  return yield* call("attestations.recordRun", report)
})
