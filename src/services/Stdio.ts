import * as fs from "node:fs"
import { devNull } from "node:os"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import { FileError } from "../schemas/usage.js"

export type Channel = "stdout" | "stderr"

/** The process's standard streams, as raw text. Commands use `Output` and `Input`, which build on it. */
export class Stdio extends Context.Tag("workgate/Stdio")<
  Stdio,
  {
    readonly isTerminal: Readonly<Record<"stdin" | Channel, boolean>>
    /** The width of the terminal on stdout, if there is one. */
    readonly columns: number | undefined
    /** Writes all of the text, however slow the reader. Succeeds with false when the reader has left. */
    readonly write: (channel: Channel, text: string) => Effect.Effect<boolean, FileError>
    readonly stdin: () => AsyncIterable<Uint8Array>
    /** Asks on stderr and reads one line. `undefined` on Ctrl-C or at the end of input. */
    readonly ask: (question: string, options?: { readonly hidden?: boolean }) => Effect.Effect<string | undefined>
  }
>() {
  static readonly live = (): Stdio["Type"] => {
    const isTerminal = {
      stdin: isDevice(0) && process.stdin.isTTY === true,
      stdout: isDevice(1) && process.stdout.isTTY === true,
      stderr: isDevice(2) && process.stderr.isTTY === true
    }
    return {
      isTerminal,
      columns: (isTerminal.stdout && process.stdout.columns) || undefined,
      write: (channel, text) => Effect.suspend(() => send(channel, Buffer.from(text))),
      stdin: () => process.stdin,
      ask: (question, options) => ask(question, isTerminal.stdin, options?.hidden === true)
    }
  }
}

// Touching `process.stdout` loads Node's stream and socket modules, so pipes, files and the null device never do.
const isDevice = (descriptor: number) => {
  const stream = fs.fstatSync(descriptor)
  return stream.isCharacterDevice() && (process.platform === "win32" || stream.rdev !== fs.statSync(devNull).rdev)
}

const send = (channel: Channel, bytes: Uint8Array): Effect.Effect<boolean, FileError> => {
  let written = 0
  return Effect.try({
    try: () => {
      while (written < bytes.length) written += fs.writeSync(channel === "stdout" ? 1 : 2, bytes, written)
      return true
    },
    catch: (cause) => cause as NodeJS.ErrnoException
  }).pipe(
    Effect.catchAll((error) => {
      if (error.code === "EAGAIN")
        return Effect.zipRight(Effect.sleep("2 millis"), send(channel, bytes.subarray(written)))
      if (error.code === "EPIPE") return Effect.succeed(false)
      return new FileError({ path: channel, message: `Cannot write to ${channel}: ${error.message}.` })
    })
  )
}

/** Text that was typed up to Ctrl-D ends `process.stdin`, though the terminal can still be read. */
const reopenedTerminal = Effect.acquireRelease(
  Effect.promise(async () => new (await import("node:tty")).ReadStream(0)),
  (stream) => Effect.sync(() => stream.destroy())
)

const ask = Effect.fnUntraced(function* (question: string, terminal: boolean, hidden: boolean) {
  const input = process.stdin.readable ? process.stdin : terminal && (yield* reopenedTerminal)
  if (!input) return undefined
  const { createInterface } = yield* Effect.promise(() => import("node:readline"))
  const lines = yield* Effect.acquireRelease(
    // With no output stream, a terminal interface reads keys without echoing them.
    Effect.sync(() => createInterface({ input, output: hidden ? undefined : process.stderr, terminal })),
    (lines) => Effect.sync(() => lines.close())
  )
  if (hidden) process.stderr.write(question)
  const answer = yield* Effect.async<string | undefined>((resume) => {
    lines.once("close", () => resume(Effect.succeed(undefined)))
    lines.once("line", (line) => resume(Effect.succeed(line)))
    lines.setPrompt(question)
    lines.prompt()
  })
  if (hidden || !terminal || answer === undefined) process.stderr.write("\n")
  return answer
}, Effect.scoped)
