import { createHash } from "node:crypto"
import { createWriteStream } from "node:fs"
import type { IncomingMessage } from "node:http"
import { get } from "node:https"
import { PassThrough, Transform, Writable } from "node:stream"
import { pipeline } from "node:stream/promises"
import { createGunzip } from "node:zlib"
import * as Effect from "effect/Effect"
import { inMegabytes } from "../../schemas/limits.js"
import { toUrl } from "../../schemas/shwarm/addresses.js"
import { isPublicHttps } from "../../schemas/shwarm/links.js"
import { UsageError } from "../../schemas/usage.js"
import { version } from "../../version.js"
import type { LinksOptions } from "./Links.js"
import { isPrivateAddress, PrivateAddress, publicLookup } from "./privateAddresses.js"
import { unreachable, watched } from "./progress.js"
import { networkReason } from "./transport.js"

// This uses node:https itself, because only there can the address that a socket connects to be checked.

const maxBytes = 2 ** 31
const maxRedirects = 10

const roughly = (bytes: number) => inMegabytes(Math.round(bytes / 1e5) * 1e5)

const open = async (url: URL, allowPrivate: boolean, signal: AbortSignal, redirects = 0): Promise<IncomingMessage> => {
  if (!isPublicHttps(url.href)) throw new Error("it leads to an address that is not https, or that holds a password")
  if (!allowPrivate && isPrivateAddress(url.hostname.replace(/^\[|\]$/g, ""))) throw new PrivateAddress()
  const headers = { "user-agent": `workgate-shwarm/${version}`, "accept-encoding": "identity" }
  // A pooled socket would skip the lookup.
  const guard = allowPrivate ? {} : { lookup: publicLookup, agent: false }
  const response = await new Promise<IncomingMessage>((resolve, reject) =>
    get(url, { headers, signal, ...guard }, resolve).on("error", reject)
  )
  const {
    statusCode = 0,
    headers: { location }
  } = response
  if (statusCode === 200) return response
  response.destroy()
  const next = statusCode >= 300 && statusCode < 400 && location ? toUrl(location, url) : undefined
  if (next === undefined) throw new Error(`it answered with HTTP status ${statusCode}`)
  if (redirects === maxRedirects) throw new Error(`it redirects more than ${maxRedirects} times`)
  return open(next, allowPrivate, signal, redirects + 1)
}

/** Streams a file through SHA-256, and to disk if asked, without ever holding it whole. */
export const download = (address: string, saveAs: string | undefined, options: LinksOptions) =>
  Effect.suspend(() => {
    const hash = createHash("sha256")
    let [moved, expected] = [0, 0]
    const tooLarge = () =>
      new UsageError({
        code: "link_too_large",
        message: `${address} is over the 2 GiB limit for a link.`,
        hint: "Link something smaller, or a repository."
      })

    const transfer = async (signal: AbortSignal) => {
      const response = await open(new URL(address), options.allowPrivate === true, signal)
      expected = Number(response.headers["content-length"] ?? 0)
      if (expected > maxBytes) response.destroy(tooLarge())
      const meter = new Transform({
        transform: (chunk: Buffer, _, done) => {
          moved += chunk.length
          hash.update(chunk)
          done(moved > maxBytes ? tooLarge() : null, saveAs === undefined ? undefined : chunk)
        }
      })
      // Object stores serve a file that was stored compressed that way, whatever was asked for.
      const decoder = response.headers["content-encoding"] === "gzip" ? createGunzip() : new PassThrough()
      const sink = saveAs === undefined ? new Writable() : createWriteStream(saveAs, { flags: "wx" })
      await pipeline(response, decoder, meter, sink, { signal })
      return hash.digest("hex")
    }

    const explain = (cause: unknown) => {
      if (cause instanceof UsageError) return cause
      if (!(cause instanceof PrivateAddress)) return unreachable(address, networkReason(cause))
      return new UsageError({
        code: "link_private",
        message: `${address} leads to a private address, so it was not fetched.`,
        hint: "Give its sha256, or ask the user to start the server with --allow-private-links."
      })
    }

    return watched(Effect.tryPromise({ try: transfer, catch: explain }), {
      address,
      stallSeconds: 60,
      progress: () => ({ moved, text: roughly(moved) + (expected >= moved ? ` of ${roughly(expected)}` : "") }),
      report: options.onProgress ?? (() => Effect.void)
    })
  })
