import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type { View } from "../schemas/view.js"
import { draw, harmlessJson } from "./draw.js"
import { Host } from "./Host.js"
import { type Channel, Stdio } from "./Stdio.js"

const make = Effect.fnUntraced(function* (isJson: boolean) {
  const stdio = yield* Stdio
  const { env } = yield* Host
  const wantsColour = !env.NO_COLOR && env.TERM !== "dumb"
  let hasStartedJson = false

  const show = (channel: Channel, view: View) =>
    Effect.flatMap(draw({ colour: wantsColour && stdio.isTerminal[channel], columns: stdio.columns }, view), (lines) =>
      lines.length === 0 ? Effect.succeed(true) : stdio.write(channel, `${lines.join("\n")}\n`)
    )

  return {
    /** Whether `--json` was given. */
    isJson,
    /** Text for a person, on stdout. Like the two JSON writers, it succeeds with false once the reader has left. */
    print: (view: View) => show("stdout", view),
    /** One indented JSON value on stdout. */
    json: (value: unknown) =>
      Effect.suspend(() => {
        hasStartedJson = true
        return stdio.write("stdout", `${harmlessJson(value, 2)}\n`)
      }),
    /** Whether stdout has its one value, or the start of it. */
    hasStartedJson: () => hasStartedJson,
    /** One JSON value on one line of stdout, for streams. */
    jsonLine: (value: unknown) => stdio.write("stdout", `${harmlessJson(value)}\n`),
    /** A remark on stderr, in either mode. It never fails the command. */
    note: (view: View) => Effect.ignore(show("stderr", view))
  } as const
})

/** Data goes to stdout and all else to stderr, with users' text made harmless on both. */
export class Output extends Context.Tag("workgate/Output")<Output, Effect.Effect.Success<ReturnType<typeof make>>>() {
  static readonly make = make
}

export const note = (view: View) => Effect.flatMap(Output, (output) => output.note(view))
