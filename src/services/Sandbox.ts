import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import type { FileError } from "../schemas/usage.js"
import type { Host } from "./Host.js"
import type { SpawnError, Subprocess } from "./Subprocess.js"
import { type BoundedLog, makeBoundedLog } from "./sandbox/BoundedLog.js"
import { inContainer } from "./sandbox/inContainer.js"
import { type Job, type Outcome, SandboxError } from "./sandbox/Job.js"
import { onHost } from "./sandbox/onHost.js"

const timedOutExitCode = 124

/** Long enough to fetch a large image. */
const startLimit = "30 minutes"

/** Passes on the lines of the log's start as they come, and what is left of it when the scope closes. */
const echoing = Effect.fnUntraced(function* (log: BoundedLog, echo: NonNullable<Job["echo"]>) {
  const grew = yield* Effect.makeLatch()
  let shown = 0
  const showUpTo = (end: number) => {
    const text = log.head().toString("utf8", shown, end)
    shown = Math.max(shown, end)
    return text === "" ? Effect.void : echo(text)
  }
  const showLines = Effect.suspend(() => showUpTo(log.head().lastIndexOf("\n") + 1))
  yield* Effect.addFinalizer(() =>
    log.isHeadFull() ? Effect.zipRight(showLines, echo("[the rest is not shown]\n")) : showUpTo(log.head().length)
  )
  yield* Effect.forkScoped(Effect.forever(Effect.all([grew.await, grew.close, showLines])))
  return grew
})

const run = Effect.fnUntraced(function* (job: Job) {
  const log = makeBoundedLog(job.maxLogBytes)
  const started = yield* Effect.makeLatch()
  const grew = job.echo && (yield* echoing(log, job.echo))
  const observer = {
    started: () => started.unsafeOpen(),
    output: (chunk: Uint8Array) => {
      if (!log.isHeadFull()) grew?.unsafeOpen()
      log.append(chunk)
    }
  }
  const limit = started.await.pipe(
    Effect.timeoutFail({
      duration: startLimit,
      onTimeout: () => new SandboxError({ message: `The container did not start within ${startLimit}.` })
    }),
    Effect.zipRight(Effect.sleep(job.timeLimitSeconds * 1000))
  )
  const running: Effect.Effect<number, SandboxError | SpawnError | FileError, Host | Subprocess> = job.container
    ? inContainer(job, job.container, observer)
    : onHost(job, observer)
  const exitCode = yield* running.pipe(
    Effect.mapError((error) => (error._tag === "SandboxError" ? error : new SandboxError({ message: error.message }))),
    Effect.asSome,
    Effect.raceFirst(Effect.as(limit, Option.none<number>()))
  )
  return {
    exitCode: Option.getOrElse(exitCode, () => timedOutExitCode),
    timedOut: Option.isNone(exitCode),
    log: log.text(),
    omittedBytes: log.omittedBytes()
  }
}, Effect.scoped)

/**
 * Runs a command with no stdin, a time limit and a bounded log: on the host with a scrubbed environment, or in a
 * container with no network, no root and a read-only root. When it ends, runs out of time or is interrupted, its
 * container and its children are ended too.
 */
export class Sandbox extends Context.Tag("workgate/Sandbox")<
  Sandbox,
  { readonly run: (job: Job) => Effect.Effect<Outcome, SandboxError> }
>() {
  static readonly layer = Layer.effect(
    Sandbox,
    Effect.map(Effect.context<Host | Subprocess>(), (services) => ({
      run: (job) => Effect.provide(run(job), services)
    }))
  )
}
