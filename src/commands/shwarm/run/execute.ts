import { join, posix } from "node:path"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { withoutKeys } from "../../../schemas/shwarm/secrets.js"
import { UsageError } from "../../../schemas/usage.js"
import { block } from "../../../schemas/view.js"
import { confirm } from "../../../services/Input.js"
import { Output } from "../../../services/Output.js"
import { Sandbox } from "../../../services/Sandbox.js"
import { removeFolder, temporaryFolder } from "../../../services/sandbox/folders.js"
import { type Job, mountPoint } from "../../../services/sandbox/Job.js"
import { scriptsOf } from "../../../services/shwarm/run/scripts.js"
import type { Subject } from "../../../services/shwarm/run/subject.js"
import { commandFile, prepareWorkspace } from "../../../services/shwarm/run/workspace.js"
import { Shwarm } from "../../../services/shwarm/Shwarm.js"
import { sha256 } from "../../../services/shwarm/submissionHash.js"
import type { RunValues } from "./params.js"
import { showPlan } from "./plan.js"

const maxKeptLogBytes = 8_000_000

const runFailed = ({ message, hint }: { readonly message: string; readonly hint?: string }) =>
  Effect.fail(
    new UsageError({
      code: "run_failed",
      message: `The test could not be run, so nothing was posted. ${message}`,
      hint
    })
  )

/** Fetches a subject, shows what will run, asks, and runs it. */
export const execute = Effect.fnUntraced(
  function* (subject: Subject, { image, engine = "podman", timeout = 30, keep }: RunValues) {
    const { note } = yield* Output
    const shwarm = yield* Shwarm
    const folder = yield* Effect.acquireRelease(temporaryFolder("shwarm-run-"), (folder) =>
      keep ? note(`Kept ${folder}`) : removeFolder(folder)
    )
    const workspace = yield* prepareWorkspace(folder, subject, note)
    const scripts = yield* scriptsOf(subject.command, workspace)
    const job: Job = {
      command: ["sh", image ? posix.join(mountPoint, commandFile) : join(workspace.work, commandFile)],
      folder: workspace.work,
      subfolder: workspace.subfolder,
      container: image ? { engine, image, namePrefix: "shwarm-run", ownsFolder: true } : undefined,
      timeLimitSeconds: timeout * 60,
      maxLogBytes: maxKeptLogBytes,
      echo: (lines) => note(block(withoutKeys(lines, Either.getOrUndefined(shwarm.key))))
    }
    yield* note(showPlan(subject, workspace, scripts, job))
    if (image && !image.includes("@sha256:")) {
      yield* shwarm.warn("The image is not pinned with @sha256:, so others may get a different one by its name.")
    }
    yield* confirm("Run it?")
    const outcome = yield* (yield* Sandbox).run(job)
    yield* note(`${outcome.timedOut ? "Stopped at the time limit" : "Finished"} with exit ${outcome.exitCode}.`)
    return { job, outcome, scriptHash: scripts[0]?.sha256 ?? sha256(subject.command) }
  },
  Effect.scoped,
  Effect.provide(Sandbox.layer),
  Effect.catchTags({ SandboxError: runFailed, SpawnError: runFailed })
)
