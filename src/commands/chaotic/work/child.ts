import { stripVTControlCharacters } from "node:util"
import * as Effect from "effect/Effect"
import * as Runtime from "effect/Runtime"
import { Refused } from "../../../schemas/chaotic/errors.js"
import type { Issue } from "../../../schemas/chaotic/issues.js"
import { dim, line } from "../../../schemas/view.js"
import { Host } from "../../../services/Host.js"
import { note, type Output } from "../../../services/Output.js"
import { Subprocess } from "../../../services/Subprocess.js"

/** Output with no line break in sight is shown at this length, so that it cannot pile up. */
const longestLine = 65_536

const byLines = (show: (lines: ReadonlyArray<string>) => void) => {
  const decoder = new TextDecoder()
  let unfinished = ""
  return (chunk?: Uint8Array) => {
    const lines = (unfinished + decoder.decode(chunk, { stream: chunk !== undefined })).split(/\r?\n/)
    const last = lines.at(-1) ?? ""
    unfinished = last === "" || (chunk && last.length < longestLine) ? (lines.pop() ?? "") : ""
    show(lines)
  }
}

/** Runs the user's command for an issue, with each line of its output on our stderr under the issue's name. */
export const runChild = Effect.fnUntraced(function* ([command = "", ...args]: ReadonlyArray<string>, issue: Issue) {
  const { env, cwd } = yield* Host
  const fork = Runtime.runFork(yield* Effect.runtime<Output>())
  const prefix = dim(`${issue.identifier} | `)
  const show = (lines: ReadonlyArray<string>) =>
    fork(note(lines.map((text) => line(prefix, stripVTControlCharacters(text)))))
  const channels = { stdout: byLines(show), stderr: byLines(show) }
  return yield* (yield* Subprocess)
    .run({
      command,
      args,
      cwd,
      env: { ...env, CHAOTIC_ISSUE: issue.identifier },
      stdin: `${JSON.stringify(issue)}\n`,
      onOutput: (chunk, channel) => channels[channel](chunk),
      // Nobody would renew the lease, and the issue would go to a second agent while the first is still at it.
      diesWithUs: true
    })
    .pipe(
      Effect.mapError(({ message }) => new Refused({ code: "cannot_start", message, hint: "Check the command." })),
      Effect.ensuring(Effect.sync(() => Object.values(channels).map((flush) => flush())))
    )
})
