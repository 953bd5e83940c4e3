import * as Effect from "effect/Effect"
import { Host, withoutCredentials } from "./Host.js"
import { Subprocess } from "./Subprocess.js"

/** Succeeds with whether a browser could be started. The caller shows the URL either way. */
export const openInBrowser = Effect.fnUntraced(function* (url: string) {
  const { env, platform } = yield* Host
  const command = env.BROWSER || (platform === "darwin" ? "open" : platform === "win32" ? "explorer" : "xdg-open")
  return yield* Effect.isSuccess((yield* Subprocess).launch({ command, args: [url], env: withoutCredentials(env) }))
})
