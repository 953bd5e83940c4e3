import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { FileLink, FileLinkDraft, Link, LinkDraft } from "../../schemas/shwarm/links.js"
import type { UsageError } from "../../schemas/usage.js"
import { Shwarm } from "./Shwarm.js"

export interface LinksOptions {
  /** Whether a link may lead to this machine or its network. Off by default. */
  readonly allowPrivate?: boolean
  readonly onProgress?: (line: string) => Effect.Effect<void>
}

/** Fetches linked files, over https and with no credentials. */
export class Links extends Context.Tag("workgate/shwarm/Links")<
  Links,
  {
    /** Succeeds with the file's SHA-256, in hex. */
    readonly download: (url: string, saveAs?: string) => Effect.Effect<string, UsageError>
  }
>() {
  static readonly layer = (options: LinksOptions = {}) =>
    Layer.succeed(Links, {
      download: (url, saveAs) =>
        Effect.flatMap(
          Effect.promise(() => import("./download.js")),
          ({ download }) => download(url, saveAs, options)
        )
    })
}

/** Finds the hash that a file link lacks. Nothing is fetched without a key to post it with. */
export const pinFile = Effect.fnUntraced(function* (link: FileLinkDraft) {
  if (link.sha256 !== undefined) return { ...link, sha256: link.sha256.toLowerCase() } satisfies FileLink
  const shwarm = yield* Shwarm
  yield* shwarm.key
  yield* shwarm.screen(link.url)
  return { ...link, sha256: yield* (yield* Links).download(link.url) } satisfies FileLink
})

export const pin = (links: ReadonlyArray<LinkDraft>) =>
  Effect.forEach(links, (link) =>
    "url" in link ? Effect.map(pinFile(link), (file): Link => file) : Effect.succeed<Link>(link)
  )

/** For a list that is left out of a request when it is empty. */
export const pinAny = (links: ReadonlyArray<LinkDraft> = []) =>
  Effect.map(pin(links), (pinned) => (pinned.length > 0 ? pinned : undefined))
