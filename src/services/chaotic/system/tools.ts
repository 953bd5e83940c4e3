import * as Effect from "effect/Effect"
import { Unavailable } from "../../../schemas/chaotic/errors.js"
import { shownUrl } from "../../../schemas/chaotic/wire.js"
import { Host, withoutCredentials } from "../../Host.js"
import { type Invocation, Subprocess } from "../../Subprocess.js"

export type Argv = readonly [string, ...ReadonlyArray<string>]

/** Runs one of the system's own programs, away from the repository, whose `.npmrc` is not trusted. */
export const streamTool = Effect.fnUntraced(function* ([command, ...args]: Argv, onOutput: Invocation["onOutput"]) {
  const { env, home } = yield* Host
  return yield* Effect.mapError(
    (yield* Subprocess).run({ command, args, cwd: home, env: withoutCredentials(env), onOutput }),
    ({ message }) => new Unavailable({ code: "no_tool", message, hint: `This needs ${command} on the PATH.` })
  )
})

/** Succeeds with the exit code and the output, whatever they are. */
export const tryTool = Effect.fnUntraced(function* (argv: Argv) {
  const chunks: Array<Uint8Array> = []
  const code = yield* streamTool(argv, (chunk) => void chunks.push(chunk))
  return { code, output: Buffer.concat(chunks).toString().trim() }
})

export const runTool = Effect.fnUntraced(function* (argv: Argv, hint?: string) {
  const { code, output } = yield* tryTool(argv)
  if (code === 0) return output
  const lines = [`${argv.join(" ")} exited ${code}.`, ...output.split("\n").slice(-20)]
  return yield* new Unavailable({ code: "tool_failed", message: lines.map(shownUrl).join("\n").trim(), hint })
})
