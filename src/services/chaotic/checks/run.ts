import { delimiter, join } from "node:path"
import * as Effect from "effect/Effect"
import type { Run } from "../../../schemas/chaotic/attestations.js"
import { holdsCredential } from "../../../schemas/chaotic/credentialShapes.js"
import { Refused } from "../../../schemas/chaotic/errors.js"
import { needsRun } from "../../../schemas/chaotic/gateErrors.js"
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

/** Runs a checked ritual's command in the working directory's checkout, and reports the run to the tracker. */
export const verify = Effect.fnUntraced(
  function* (
    check: Check & { readonly id: string },
    issue: string | undefined,
    timeLimitSeconds = defaultTimeLimitSeconds
  ) {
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
    return yield* call("attestations.recordRun", { ritual: id, issue, ...report })
  },
  Effect.provide(Sandbox.layer),
  Effect.catchTag(
    "SandboxError",
    ({ message, hint }) => new Refused({ code: "run_failed", message: `The check could not be run. ${message}`, hint })
  )
)

export const logOf = ({ log }: Run) => log?.trimEnd() ?? "[the log held a credential, so it was not kept]"

export const tailOf = (run: Run) => logOf(run).slice(-tailCharacters).split("\n").slice(-tailLines).join("\n")

/**
 * Runs, in the working directory's checkout, each check that the issue owes before it can close. It succeeds with the
 * runs, which may be none, and fails with the code `check_failed` at the first that does not pass.
 */
export const runPendingChecks = Effect.fnUntraced(function* (issue: string) {
  const { pending_rituals } = yield* call("attestations.ofIssue", { issue })
  const checks = pending_rituals.filter((ritual) => ritual.trigger === "ticket_close" && needsRun(ritual))
  return yield* Effect.forEach(checks, (check) =>
    Effect.filterOrFail(
      verify(check, issue),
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
