import { isIP } from "node:net"
import type { Headers } from "@effect/platform/Headers"
import * as Effect from "effect/Effect"
import { Forbidden } from "../schemas/chaotic/errors.js"

const parse = (url: string) => (URL.canParse(url) ? new URL(url) : undefined)

/**
 * Keeps web pages out. A page that has pointed its own name at this address shows in `Host`, and a page on any other
 * site in `Origin`. An IP address cannot be re-pointed, so it needs no listing.
 */
export const checkHostAndOrigin = (headers: Headers, allowedHosts: ReadonlyArray<string>) => {
  const host = parse(`http://${headers.host}`)
  const name = host?.hostname ?? ""
  const isKnown = name === "localhost" || isIP(name.replace(/^\[|\]$/g, "")) !== 0 || allowedHosts.includes(name)
  if (!isKnown) {
    const hint = "To serve under that name, start the server with --allow-host NAME."
    return Effect.fail(
      new Forbidden({ code: "bad_host", message: "This server does not answer to that host name.", hint })
    )
  }
  const origin = headers.origin === undefined ? undefined : parse(headers.origin)
  if (headers.origin !== undefined && (!origin || origin.host !== parse(`${origin.protocol}//${headers.host}`)?.host)) {
    return Effect.fail(new Forbidden({ code: "bad_origin", message: "Pages of other sites cannot call this server." }))
  }
  return Effect.void
}
