import type { ChildProcess, SpawnOptions } from "node:child_process"
import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Layer from "effect/Layer"
import * as Schedule from "effect/Schedule"
import { cleanUpWithin } from "./cleanUp.js"
import { exitCodeOfSignal } from "./Signals.js"

/** The program could not be started at all. */
export class SpawnError extends Data.TaggedError("SpawnError")<{
  readonly message: string
  readonly command: string
}> {}

export interface Invocation {
  readonly command: string
  readonly args: ReadonlyArray<string>
  /** The child's whole environment. Nothing is inherited, so no secret reaches it by accident. */
  readonly env: Readonly<Record<string, string | undefined>>
  readonly cwd?: string
  /** Written to the child's stdin, which is empty otherwise. */
  readonly stdin?: string
  /** Gets the child's output in the order it arrives. Without it, output is discarded. */
  readonly onOutput?: (chunk: Uint8Array, channel: "stdout" | "stderr") => void
  /** Ends the group even if this process is killed outright, at the cost of a shell that waits beside it. */
  readonly diesWithUs?: boolean
}

export class Subprocess extends Context.Tag("workgate/Subprocess")<
  Subprocess,
  {
    /**
     * Runs a program in a process group of its own and succeeds with its exit code (128 + n for signal n). When the
     * program exits or the effect is interrupted, the whole group is ended, so no background child outlives it.
     */
    readonly run: (invocation: Invocation) => Effect.Effect<number, SpawnError>
    /** Starts a program that is meant to outlive this one, such as a browser. */
    readonly launch: (
      invocation: Omit<Invocation, "stdin" | "onOutput" | "diesWithUs">
    ) => Effect.Effect<void, SpawnError>
  }
>() {
  static readonly live = (): Subprocess["Type"] => ({
    run,
    launch: (invocation) => Effect.map(start(invocation, "ignore"), (child) => child.unref())
  })

  static readonly layer = Layer.sync(Subprocess, Subprocess.live)
}

const start = Effect.fnUntraced(function* ({ command, args, env, cwd }: Invocation, stdio: SpawnOptions["stdio"]) {
  const { spawn } = yield* Effect.promise(() => import("node:child_process"))
  const failure = (cause: unknown) => {
    const { code, message } = cause as NodeJS.ErrnoException
    return new SpawnError({
      command,
      message: `Cannot start ${command}: ${code === "ENOENT" ? "not found" : message}.`
    })
  }
  const child = yield* Effect.try({
    try: () => spawn(command, args, { env, cwd, stdio, detached: true }),
    catch: failure
  })
  if (child.pid !== undefined) return child
  return yield* Effect.async<never, SpawnError>((resume) => void child.once("error", (cause) => resume(failure(cause))))
})

/** Succeeds with whether anything was left in the group to receive the signal. */
const signalGroup = (child: ChildProcess, signal: NodeJS.Signals | 0) =>
  Effect.isSuccess(Effect.try(() => process.kill(-Number(child.pid), signal)))

const endGroup = Effect.fnUntraced(function* (child: ChildProcess) {
  if (!(yield* signalGroup(child, "SIGTERM"))) return
  const whileAlive = Schedule.spaced("10 millis").pipe(Schedule.upTo("1 second"), Schedule.whileInput<boolean>(Boolean))
  yield* Effect.repeat(signalGroup(child, 0), whileAlive)
  yield* signalGroup(child, "SIGKILL")
})

/** Reads a group's id, and does as `endGroup` does when its stdin closes, which only this process's death brings about. */
const guardScript = `read -r group || exit; read -r _; kill -s TERM -- "-$group" && sleep 1 && kill -s KILL -- "-$group"`

/** It has a group of its own, so that neither a signal to ours nor one to the child's ends it too soon. */
const startGuard = ({ env: { PATH } }: Invocation) =>
  Effect.acquireRelease(
    start({ command: "/bin/sh", args: ["-c", guardScript], env: { PATH }, cwd: "/" }, ["pipe", "ignore", "ignore"]),
    (guard) => Effect.sync(() => guard.kill("SIGKILL"))
  )

const run = Effect.fnUntraced(function* (invocation: Invocation) {
  const { stdin, onOutput } = invocation
  const guard = invocation.diesWithUs ? yield* startGuard(invocation) : undefined
  const exited = yield* Deferred.make<number>()
  const drained = yield* Deferred.make<void>()
  const output = onOutput ? "pipe" : "ignore"

  const watch = (child: ChildProcess) => {
    guard?.stdin?.on("error", () => {}).write(`${child.pid}\n`)
    child.once("exit", (code, signal) =>
      Deferred.unsafeDone(exited, Exit.succeed(code ?? exitCodeOfSignal(signal ?? "SIGKILL")))
    )
    child.once("close", () => Deferred.unsafeDone(drained, Exit.void))
    child.stdout?.on("data", (chunk: Uint8Array) => onOutput?.(chunk, "stdout"))
    child.stderr?.on("data", (chunk: Uint8Array) => onOutput?.(chunk, "stderr"))
    // A child may exit without reading its input.
    child.stdin?.on("error", () => {}).end(stdin)
  }

  return yield* Effect.acquireUseRelease(
    Effect.tap(start(invocation, [stdin === undefined ? "ignore" : "pipe", output, output]), watch),
    () => Deferred.await(exited),
    (child) =>
      endGroup(child).pipe(
        // A process that left the group can hold the pipes open for ever.
        Effect.zipRight(cleanUpWithin("1 second", Deferred.await(drained))),
        Effect.andThen(() => {
          for (const stream of child.stdio) stream?.destroy()
        })
      )
  )
}, Effect.scoped)
