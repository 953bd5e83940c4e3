import { HttpClient } from "@effect/platform/HttpClient"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { NotConfigured } from "../../schemas/chaotic/errors.js"
import type { Session } from "../../schemas/chaotic/session.js"
import { shownUrl } from "../../schemas/chaotic/wire.js"
import { Files } from "../Files.js"
import { Host } from "../Host.js"
import { liveHttpClient } from "../Http.js"
import { makeRemote } from "./remote.js"
import { agentKeyPath } from "./settings/bindings.js"

/** The remote tracker as the command uses it: over the live client unless one is provided, with agents' keys in the home. */
export const openServer = Effect.fnUntraced(function* (url: string, session: Session) {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    const hint = "It looks like https://tracker.example.com/api. Set it with: chaotic config set-url <url>"
    return yield* new NotConfigured({ code: "bad_config", message: `"${shownUrl(url)}" is not a server's URL.`, hint })
  }
  const files = yield* Files
  const host = yield* Host
  const pathOf = (name: string) => Effect.provideService(agentKeyPath(name), Host, host)
  const client = yield* Effect.flatMap(
    Effect.serviceOption(HttpClient),
    Option.match({ onNone: () => liveHttpClient, onSome: Effect.succeed })
  )
  return yield* makeRemote({
    url: url.replace(/\/+$/, ""),
    session,
    // A key that cannot be kept is simply made again.
    agentKeys: {
      read: (name) => Effect.orElseSucceed(Effect.flatMap(pathOf(name), files.readText), () => undefined),
      save: (name, key) => Effect.ignore(Effect.flatMap(pathOf(name), (path) => files.writePrivate(path, key)))
    }
  }).pipe(Effect.provideService(HttpClient, client))
})
