import { createReadStream } from "node:fs"
import { resolve } from "node:path"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import { maxTextBytes, overTextLimit } from "../schemas/limits.js"
import { Declined, Unanswered, UsageError } from "../schemas/usage.js"
import { harmless } from "./draw.js"
import { Host } from "./Host.js"
import { Stdio } from "./Stdio.js"

/** Stops reading at the limit, so an endless source is refused as quickly as a large one. */
const readText = (name: string, open: () => AsyncIterable<Uint8Array>, hint?: string) =>
  Effect.tryPromise({
    try: async () => {
      const chunks: Array<Uint8Array> = []
      let size = 0
      for await (const chunk of open()) {
        size += chunk.length
        if (size > maxTextBytes) throw new Error(`it ${overTextLimit}`)
        chunks.push(chunk)
      }
      return new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks))
    },
    catch: (cause) => {
      const { code, message } = cause as NodeJS.ErrnoException
      if (code === "ENOENT") return new UsageError({ message: `Cannot read ${name}: there is no such file.`, hint })
      return code === "ERR_ENCODING_INVALID_ENCODED_DATA"
        ? new UsageError({ message: `Cannot read ${name}: it is not UTF-8 text.`, hint: "Save it as UTF-8." })
        : new UsageError({ message: `Cannot read ${name}: ${message}.` })
    }
  })

interface InputOptions {
  /** `--yes`: every confirmation is accepted. */
  readonly yes: boolean
  /** `--json`: nothing is ever asked. */
  readonly json: boolean
}

const make = Effect.fnUntraced(function* (options: InputOptions) {
  const stdio = yield* Stdio
  const host = yield* Host
  let stdinIsSpent = false

  const stdin = Effect.suspend(() => {
    if (stdinIsSpent) return Effect.succeed("")
    stdinIsSpent = true
    return readText("standard input", stdio.stdin)
  })

  const file = (path: string, hint?: string) => readText(path, () => createReadStream(resolve(host.cwd, path)), hint)

  const ask = (question: string, style?: { readonly hidden?: boolean; readonly hint?: string }) =>
    Effect.filterOrFail(
      stdio.ask(harmless(question), style),
      (answer) => answer !== undefined,
      () => new Unanswered({ message: "No answer was given, so nothing was done.", hint: style?.hint })
    )

  const agrees = Effect.fnUntraced(function* (question: string) {
    if (options.yes) return true
    const hint = "Add --yes to go ahead."
    if (options.json) {
      return yield* new UsageError({
        code: "confirmation_required",
        message: `Confirmation required: ${question}`,
        hint
      })
    }
    return /^y(es)?$/i.test((yield* ask(`${question} [y/N] `, { hint })).trim())
  })

  return {
    yes: options.yes,
    /** Whether a person is there to answer a prompt. */
    canAsk: !options.json && stdio.isTerminal.stdin,
    /** All of stdin as text. A second read gets nothing. */
    stdin,
    /** A secret from stdin. At a terminal it is one line, typed unseen. */
    secret: (question: string): Effect.Effect<string, UsageError | Unanswered> =>
      stdio.isTerminal.stdin
        ? ask(question, { hidden: true })
        : Effect.map(stdin, (line) => line.replace(/\r?\n$/, "")),
    /** A UTF-8 file that the user named. */
    file,
    /** `-` reads stdin, `@path` reads a file, `@@x` is `@x`, and anything else is itself. */
    longText: (value: string): Effect.Effect<string, UsageError> => {
      if (value === "-") return stdin
      if (value.startsWith("@@")) return Effect.succeed(value.slice(1))
      return value.startsWith("@")
        ? file(value.slice(1), "To start text with @, double it: @@name.")
        : Effect.succeed(value)
    },
    ask,
    /** A yes-or-no question whose default is no. */
    agrees,
    /** Goes on only after a yes. */
    confirm: (question: string) => Effect.asVoid(Effect.filterOrFail(agrees(question), Boolean, () => new Declined()))
  } as const
})

/** What the user hands a command besides its arguments: long text, answers and consent. */
export class Input extends Context.Tag("workgate/Input")<Input, Effect.Effect.Success<ReturnType<typeof make>>>() {
  static readonly make = make
}

export const confirm = (question: string) => Effect.flatMap(Input, (input) => input.confirm(question))
