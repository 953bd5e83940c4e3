import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Files } from "../../services/Files.js"
import { Host } from "../../services/Host.js"
import { Signals } from "../../services/Signals.js"
import { Stdio } from "../../services/Stdio.js"
import { Subprocess } from "../../services/Subprocess.js"
import type { Params } from "./Command.js"
import { runProgram } from "./frontDoor.js"
import type { Program } from "./Program.js"

/** Runs a program in this process, with the live layers, and resolves to its exit code. */
export const runMain = <E, R, G extends Params>(program: Program<E, R, G>, argv: ReadonlyArray<string>) =>
  runProgram(program, argv).pipe(
    Effect.provide(Layer.mergeAll(Host.layer, Files.layer, Stdio.layer, Signals.layer, Subprocess.layer)),
    Effect.withTracerEnabled(false),
    Effect.runPromise
  )
