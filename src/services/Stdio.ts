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
    /** Writes to stderr without ever waiting. While its reader is far behind, the text is dropped. */
    readonly log: (text: string) => Effect.Effect<void>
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
    const sent = { stdout: 0, stderr: 0 }
    return {
      isTerminal,
      columns: (isTerminal.stdout && process.stdout.columns) || undefined,
      write: (channel, text) =>
        Effect.suspend(() => {
          const bytes = Buffer.from(text)
          sent[channel] += bytes.length
          return sent[channel] > pipeCapacity ? stream(channel, bytes) : send(channel, bytes)
        }),
      log: (text) =>
        Effect.sync(() => {
          if (process.stderr.writableLength < maxLogBacklog) streamOf("stderr").write(text)
        }),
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

/** Up to this much, a direct write does not have to wait for the reader. */
const pipeCapacity = 65_536

const afterFailure = (channel: Channel, error: NodeJS.ErrnoException): Effect.Effect<boolean, FileError> =>
  error.code === "EPIPE"
    ? Effect.succeed(false)
    : new FileError({ path: channel, message: `Cannot write to ${channel}: ${error.message}.` })

const maxLogBacklog = 1_000_000

const streamOf = (channel: Channel) => {
  const target = process[channel]
  return target.listenerCount("error") === 0 ? target.on("error", () => {}) : target
}

/** A direct write to a full pipe would block the event loop, timeouts and signals included. */
const stream = (channel: Channel, bytes: Uint8Array) =>
  Effect.async<boolean, FileError>((resume) => {
    streamOf(channel).write(bytes, (error) => resume(error ? afterFailure(channel, error) : Effect.succeed(true)))
  })

const send = (channel: Channel, bytes: Uint8Array): Effect.Effect<boolean, FileError> => {
  let written = 0
  return Effect.try({
    try: () => {
      while (written < bytes.length) written += fs.writeSync(channel === "stdout" ? 1 : 2, bytes, written)
      return true
    },
    catch: (cause) => cause as NodeJS.ErrnoException
  }).pipe(
    Effect.catchAll((error) =>
      error.code === "EAGAIN"
        ? Effect.zipRight(Effect.sleep("2 millis"), send(channel, bytes.subarray(written)))
        : afterFailure(channel, error)
    )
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
