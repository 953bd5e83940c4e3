import { HttpClient } from "@effect/platform/HttpClient"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { NotConfigured } from "../../schemas/chaotic/errors.js"
import type { Session } from "../../schemas/chaotic/session.js"
import { shownUrl, withoutEndSlashes } from "../../schemas/chaotic/wire.js"
import { Files } from "../Files.js"
import { Host } from "../Host.js"
import { liveHttpClient } from "../Http.js"
import { makeRemote } from "./remote.js"
import { agentKeyPath } from "./settings/bindings.js"

/** Runs with a configured URL once it is checked, and over the live client unless one is provided. */
export const withServer = Effect.fnUntraced(function* <A>(
  url: string,
  open: (url: string) => Effect.Effect<A, never, HttpClient>
) {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    const hint = "It looks like https://tracker.example.com/api. Set it with: chaotic config set-url <url>"
    return yield* new NotConfigured({ code: "bad_config", message: `"${shownUrl(url)}" is not a server's URL.`, hint })
  }
  const client = yield* Effect.flatMap(
    Effect.serviceOption(HttpClient),
    Option.match({ onNone: () => liveHttpClient, onSome: Effect.succeed })
  )
  return yield* Effect.provideService(open(withoutEndSlashes(url)), HttpClient, client)
})

/** The remote tracker as the command uses it, with agents' keys in the home. */
export const openServer = Effect.fnUntraced(function* (configured: string, session: Session) {
  const files = yield* Files
  const host = yield* Host
  const pathOf = (name: string) => Effect.provideService(agentKeyPath(name), Host, host)
  return yield* withServer(configured, (url) =>
    makeRemote({
      url,
      session,
      // A key that cannot be kept is simply made again.
      agentKeys: {
        read: (name) => Effect.orElseSucceed(Effect.flatMap(pathOf(name), files.readText), () => undefined),
        save: (name, key) => Effect.ignore(Effect.flatMap(pathOf(name), (path) => files.writePrivate(path, key)))
      }
    })
  )
})
