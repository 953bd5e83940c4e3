import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { FileError, type KernelError, Signalled, Unexpected, UsageError } from "../../schemas/usage.js"
import { draw } from "../../services/draw.js"
import { Host } from "../../services/Host.js"
import { Input } from "../../services/Input.js"
import { Output } from "../../services/Output.js"
import { untilSignalled } from "../../services/Signals.js"
import { version } from "../../version.js"
import { type SortedArgv, sortArgv } from "./argv.js"
import type { Params, Platform, Values } from "./Command.js"
import { helpFor } from "./help.js"
import { commonFlags, type Program } from "./Program.js"

const decode = Effect.fnUntraced(function* <P extends Params>(params: P, line: SortedArgv<unknown, unknown>) {
  const input = yield* Input
  const values: Record<string, unknown> = {}
  for (const [key, param] of Object.entries(params)) {
    const { name, isFlag, required, prompt } = param.spec
    let words = line.words.get(param.spec) ?? []
    if (words.length === 0 && required) {
      if (!prompt || !input.canAsk) {
        const message = `Missing ${isFlag ? name : `<${name}>`}.`
        const example = line.command ? `For example: ${line.command.example}` : undefined
        return yield* new UsageError({ message, hint: example })
      }
      words = [yield* input.ask(`${param.spec.help.replace(/ \(.*/, "")}: `, { hidden: prompt === "hidden" })]
    }
    values[key] = yield* param.decode(words)
  }
  return values as Values<P>
})

/** Runs a command line through a program and succeeds with the exit code. Every failure has been printed by then. */
export const runProgram = <E, R, G extends Params>(
  program: Program<E, R, G>,
  argv: ReadonlyArray<string>
): Effect.Effect<number, never, Platform> =>
  Effect.gen(function* () {
    const globals = { ...commonFlags, ...program.globals }
    const line = yield* sortArgv({ ...program, globals }, argv)
    const has = (flag: keyof typeof commonFlags) => line.words.has(globals[flag].spec)
    const { command } = line
    let isStreaming = false
    let endsOnSignal = false

    const showHelp = Effect.gen(function* () {
      const output = yield* Output
      const help = yield* helpFor(line.path, line.node, globals)
      if (!output.isJson) return yield* output.print(help)
      return yield* output.json({ help: (yield* draw({ colour: false, columns: undefined }, help)).join("\n") })
    })

    const dispatch = Effect.gen(function* () {
      const output = yield* Output
      // Help is for those who got the flags wrong, but it cannot describe a command that does not exist.
      if (has("help") && (line.node._tag === "Command" || !line.error)) return yield* Effect.as(showHelp, 0)
      if (line.error) return yield* line.error
      if (has("version")) {
        yield* output.isJson ? output.json({ version }) : output.print(`${program.name} ${version} (workgate)`)
        return 0
      }
      if (command === undefined) {
        yield* output.note([yield* helpFor(line.path, line.node, globals), ""])
        return yield* new UsageError({ message: `${line.path.join(" ")} needs a command.` })
      }
      if ((yield* Host).cwd === "") {
        const message = "The working directory no longer exists."
        return yield* new FileError({ path: ".", message, hint: "Change to one that does." })
      }
      const values = yield* decode(command.params, line)
      const services = program.layer(yield* decode(globals, line))
      isStreaming = command.streams
      endsOnSignal = command.endsOnSignal(values)
      return yield* Effect.provide(command.run(values), services)
    })

    const report = Effect.fnUntraced(function* (cause: Cause.Cause<E | KernelError>) {
      const error = Option.getOrElse(Cause.failureOption(cause), () => new Unexpected({ message: Cause.pretty(cause) }))
      if (error instanceof Signalled && endsOnSignal) return 0
      const output = yield* Output
      const failure = program.failure(error)
      const isForStdout = output.isJson && !isStreaming && !output.hasStartedJson()
      const telling = Effect.unlessEffect(
        output.note(failure.text),
        isForStdout ? Effect.orElseSucceed(output.json(failure.json), () => false) : Effect.succeed(false)
      )
      // A reader that has stalled must not keep a process alive that was asked to stop.
      yield* error instanceof Signalled ? Effect.timeoutOption(telling, "1 second") : telling
      return failure.exitCode
    })

    const impliesJson = Object.values(program.implyJson ?? {}).some(({ spec }) => line.words.has(spec))
    const mode = { json: has("json") || impliesJson, yes: has("yes") }
    return yield* dispatch.pipe(
      Effect.scoped,
      untilSignalled,
      Effect.catchAllCause(report),
      Effect.provideService(Output, yield* Output.make(mode.json)),
      Effect.provideService(Input, yield* Input.make(mode))
    )
  })
