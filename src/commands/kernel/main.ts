import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Runtime from "effect/Runtime"
import * as RuntimeFlags from "effect/RuntimeFlags"
import { Files } from "../../services/Files.js"
import { Host } from "../../services/Host.js"
import { Signals } from "../../services/Signals.js"
import { Stdio } from "../../services/Stdio.js"
import { Subprocess } from "../../services/Subprocess.js"
import type { Params } from "./Command.js"
import { runProgram } from "./frontDoor.js"
import type { Program } from "./Program.js"

// The services go in as values: they need no resources, and merging their layers would add a tenth to every command.
// Nothing reads the runtime's metrics, and keeping them makes each new fiber slower.
const liveRuntime = (released?: AbortSignal) =>
  Runtime.make({
    context: Context.make(Host, Host.live()).pipe(
      Context.add(Files, Files.live()),
      Context.add(Stdio, Stdio.live()),
      Context.add(Signals, Signals.live(released)),
      Context.add(Subprocess, Subprocess.live())
    ),
    runtimeFlags: RuntimeFlags.disable(Runtime.defaultRuntimeFlags, RuntimeFlags.RuntimeMetrics),
    fiberRefs: Runtime.defaultRuntime.fiberRefs
  })

/**
 * Runs a program in this process, with the live services, and resolves to its exit code. It keeps the process's stop
 * signals until `released`, or for good.
 */
export const runMain = <E, R, G extends Params>(
  program: Program<E, R, G>,
  argv: ReadonlyArray<string>,
  released?: AbortSignal
) => Runtime.runPromise(liveRuntime(released), Effect.withTracerEnabled(runProgram(program, argv), false))
