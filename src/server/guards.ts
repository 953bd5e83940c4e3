import { isIP } from "node:net"
import type { Headers } from "@effect/platform/Headers"
import * as Effect from "effect/Effect"
import { Forbidden } from "../schemas/chaotic/errors.js"

export interface GuardOptions {
  /** Host names to answer to, besides `localhost` and IP addresses. */
  readonly allowedHosts: ReadonlyArray<string>
  /** The sites whose pages may call the server, besides its own. */
  readonly allowedOrigins?: ReadonlyArray<string>
}

const parse = (url: string) => (URL.canParse(url) ? new URL(url) : undefined)

/**
 * Keeps web pages out. A page that has pointed its own name at this address shows in `Host`, and a page on any other
 * site in `Origin`. An IP address cannot be re-pointed, so it needs no listing.
 */
export const checkHostAndOrigin = (headers: Headers, { allowedHosts, allowedOrigins }: GuardOptions) => {
  const host = parse(`http://${headers.host}`)
  const name = host?.hostname ?? ""
  const isKnown = name === "localhost" || isIP(name.replace(/^\[|\]$/g, "")) !== 0 || allowedHosts.includes(name)
  if (!isKnown) {
    const hint = "To serve under that name, start the server with --allow-host NAME."
    return Effect.fail(
      new Forbidden({ code: "bad_host", message: "This server does not answer to that host name.", hint })
    )
  }
  if (headers.origin === undefined || allowedOrigins?.includes(headers.origin)) return Effect.void
  const origin = parse(headers.origin)
  return origin && origin.host === parse(`${origin.protocol}//${headers.host}`)?.host
    ? Effect.void
    : Effect.fail(new Forbidden({ code: "bad_origin", message: "Pages of other sites cannot call this server." }))
}

/** What lets a page of a listed site read the reply. No cookie is involved, so credentials stay off. */
export const corsHeaders = (headers: Headers, { allowedOrigins }: GuardOptions) =>
  headers.origin !== undefined && allowedOrigins?.includes(headers.origin)
    ? {
        "access-control-allow-origin": headers.origin,
        "access-control-allow-methods": "GET, POST, PATCH, DELETE",
        "access-control-allow-headers": "authorization, *",
        "access-control-expose-headers": "*"
      }
    : undefined
