import * as Effect from "effect/Effect"
import { Refused } from "../../../schemas/chaotic/errors.js"
import { Host, withoutCredentials } from "../../../services/Host.js"
import { Subprocess } from "../../../services/Subprocess.js"

const failed = (what: string) =>
  new Refused({
    code: "predicate_failed",
    message: `The --until command ${what}.`,
    hint: "Try it by hand with an event on its stdin."
  })

/** Whether the user's command accepts an event, which it gets on stdin and never in its command line. */
export const isAcceptedBy = Effect.fnUntraced(function* (command: string, eventLine: string) {
  const { env, cwd } = yield* Host
  const exitCode = yield* (yield* Subprocess)
    .run({ command: "sh", args: ["-c", command], cwd, env: withoutCredentials(env), stdin: `${eventLine}\n` })
    .pipe(
      Effect.mapError(({ message }) => failed(`could not run: ${message}`)),
      Effect.timeoutFail({ duration: "30 seconds", onTimeout: () => failed("was still running after 30 seconds") })
    )
  if (exitCode === 126) return yield* failed("is not executable (exit 126)")
  if (exitCode === 127) return yield* failed("was not found (exit 127)")
  return exitCode === 0
})
