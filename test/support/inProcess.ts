import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { runProgram } from "../../src/commands/kernel/frontDoor.js"
import { Files } from "../../src/services/Files.js"
import { Host } from "../../src/services/Host.js"
import { Signals } from "../../src/services/Signals.js"
import { Stdio } from "../../src/services/Stdio.js"
import { Subprocess } from "../../src/services/Subprocess.js"
import { finished } from "./built.js"

export interface InProcessOptions {
  cwd: string
  env?: Record<string, string | undefined>
  stdin?: string
  /** Puts all three streams on a terminal of this width. */
  columns?: number
  /** What is typed at each prompt; after the last comes the end of input. */
  answers?: Array<string>
  /** Complete it to send the process a signal. */
  signal?: Deferred.Deferred<NodeJS.Signals>
  subprocess?: Layer.Layer<Subprocess>
}

/** Runs a command line through the front door with its streams and signals swapped, on the caller's clock. */
export const runInProcess = (program, argv: ReadonlyArray<string>, options: InProcessOptions) =>
  Effect.suspend(() => {
    const output = { stdout: "", stderr: "" }
    const answers = [...(options.answers ?? [])]
    const isTerminal = options.columns !== undefined
    const write = (channel, text) =>
      Effect.sync(() => {
        output[channel] += text
        return true
      })
    const platform = Layer.mergeAll(
      Layer.succeed(Host, { env: options.env ?? {}, cwd: options.cwd, home: options.cwd, platform: "linux" }),
      Layer.succeed(Signals, { stop: options.signal ? Deferred.await(options.signal) : Effect.never }),
      Layer.succeed(Stdio, {
        isTerminal: { stdin: isTerminal, stdout: isTerminal, stderr: isTerminal },
        columns: options.columns,
        write,
        log: (text) => Effect.asVoid(write("stderr", text)),
        stdin: async function* () {
          yield Buffer.from(options.stdin ?? "")
        },
        ask: (question) => Effect.map(write("stderr", `${question}\n`), () => answers.shift())
      }),
      Files.layer,
      options.subprocess ?? Subprocess.layer
    )
    return runProgram(program, argv).pipe(
      Effect.provide(platform),
      Effect.map((code) => finished(code, output))
    )
  })
