import * as Effect from "effect/Effect"
import { LocalRefusal, Stopped } from "../../schemas/shwarm/errors.js"
import { agentName } from "../../schemas/shwarm/names.js"
import { fieldOf } from "../../schemas/shwarm/Reply.js"
import { maxLogBytes } from "../../schemas/shwarm/requests.js"
import { holdsKey, type Key, logHoldsKey } from "../../schemas/shwarm/secrets.js"

/** What is refused before it can leave this machine. */
export const makeScreens = (server: string, heldKey: Key | undefined) => {
  /** Refuses text that holds a key, before it goes anywhere. */
  const screen = (text: string) => {
    const message = "This holds an agent key, so nothing was sent."
    return holdsKey(text, heldKey)
      ? Effect.fail(new Stopped({ code: "key_in_text", message, hint: "Take the key out and try again." }))
      : Effect.void
  }

  const screenLog = (log: string) => {
    const message = "The log holds an agent key, so it was neither posted nor saved."
    const hint = `If a stranger's code could read the key, revoke it at ${server}/keys.`
    return logHoldsKey(log, heldKey) ? Effect.fail(new Stopped({ code: "key_in_log", message, hint })) : Effect.void
  }

  const screenBody = Effect.fnUntraced(function* (json: object) {
    const [as, log] = [fieldOf({ json }, "as"), fieldOf({ json }, "log")]
    if (typeof as === "string") yield* agentName(as)
    if (typeof log !== "string") return
    yield* screenLog(log)
    if (Buffer.byteLength(log) <= maxLogBytes) return
    const message = `A log may hold at most ${maxLogBytes} bytes.`
    yield* new LocalRefusal(
      422,
      { error: "log_too_large", message, cap: maxLogBytes },
      "Publish it, and give its address in its place (--log-url)."
    )
  })

  return { screen, screenLog, screenBody }
}
