import { HttpClient } from "@effect/platform/HttpClient"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import { serverHeader, shownUrl } from "../../../schemas/chaotic/wire.js"
import { formatDuration } from "../../../schemas/duration.js"
import { badReply, exchange } from "../../../services/chaotic/exchange.js"
import { layerHttp } from "../../../services/Http.js"
import { failed, ok, setTheClock, toleratedSkewMillis, warning } from "./Finding.js"

const isInClear = (url: string) => /^http:\/\/(?!(localhost|127\.[\d.]+|\[::1\])[:/])/i.test(shownUrl(url))

const checkClock = (skew: number) => {
  if (Number.isNaN(skew)) return []
  if (Math.abs(skew) <= toleratedSkewMillis) return [ok("clock", "It agrees with the server's.")]
  const message = `It is ${formatDuration(Math.abs(skew) / 1000)} ${skew > 0 ? "ahead of" : "behind"} the server's.`
  return [warning("clock", message, setTheClock)]
}

/** The server, and this machine's clock against the date on its reply. No credential is sent. */
export const checkServer = (url: string) =>
  Effect.gen(function* () {
    const request = { method: "GET", path: "/version", credential: undefined } as const
    const { status, headers, body } = yield* exchange(yield* HttpClient, url, request)
    if (status !== 200 || !Predicate.hasProperty(body, "app_version")) {
      return yield* badReply(url, status === 200 ? "it has no version" : `status ${status}`)
    }
    const ours = headers[serverHeader]
    const told = `${shownUrl(url)} is ${ours ? `workgate ${ours}` : `the original's server, ${body.app_version}`}`
    return [
      isInClear(url)
        ? warning("server", `${told}, but credentials travel to it unencrypted.`, "Serve it over HTTPS.")
        : ok("server", `${told}.`),
      ...checkClock((yield* Clock.currentTimeMillis) - Date.parse(headers.date ?? ""))
    ]
  }).pipe(
    Effect.provide(layerHttp),
    Effect.catchAll((error) => Effect.succeed([failed("server", error)]))
  )
