import * as Either from "effect/Either"
import { UsageError } from "../usage.js"

export interface FileLink {
  readonly url: string
  readonly sha256: string
  readonly label?: string
}

export interface RepoLink {
  readonly repo: string
  readonly commit: string
  readonly path?: string
  readonly label?: string
}

/** Content on IPFS or in a torrent, which only a passed claim may link. */
export type PeerLink = ({ readonly ipfs: string } | { readonly magnet: string }) & { readonly label?: string }

export type Link = FileLink | RepoLink | PeerLink

/** A file link whose hash may still have to be found by downloading it. */
export type FileLinkDraft = Omit<FileLink, "sha256"> & { readonly sha256?: string }

export type LinkDraft = FileLinkDraft | RepoLink | PeerLink

export const commitPattern = /^([0-9a-f]{40}|[0-9a-f]{64})$/i

/**
 * A link is public, so one with a password in it would publish the password. It is published as typed, so it must not
 * rely on what `URL` forgives: to git, `https:host/x` is an address for SSH.
 */
export const isPublicHttps = (address: string) =>
  /^https:\/\/[^\\/@?#]+([/?#]|$)/i.test(address) && !/\p{Cc}/u.test(address) && URL.canParse(address)

const splitLabel = (text: string) => {
  const [, label, rest = ""] = /^(?:([^=:/]{1,200})=)?(.*)$/s.exec(text.trim()) ?? []
  return { labelled: label === undefined ? {} : { label }, rest }
}

const malformed = (kind: string, form: string) =>
  Either.left(
    new UsageError({
      message: `A ${kind} link is written ${form}.`,
      hint: "Its address must be https, with no user name or password, and its label holds none of = : /."
    })
  )

/** Reads `[label=]<url>[#sha256=<hash>]`. */
export const parseFileLink = (text: string): Either.Either<FileLinkDraft, UsageError> => {
  const { labelled, rest } = splitLabel(text)
  const [url = "", sha256] = rest.split(/#sha256=(.*)/is)
  if (!isPublicHttps(url) || (sha256 !== undefined && !/^[0-9a-f]{64}$/i.test(sha256))) {
    return malformed("file", "[label=]<url>[#sha256=<64 hex digits>]")
  }
  return Either.right({ url, ...(sha256 && { sha256: sha256.toLowerCase() }), ...labelled })
}

/** Reads `[label=]<url>@<commit>[:path]`. `radicle` also lets in a `rad:` repository, as a passed claim may. */
export const parseRepoLink = (
  text: string,
  options?: { readonly radicle: boolean }
): Either.Either<RepoLink, UsageError> => {
  const { labelled, rest } = splitLabel(text)
  const [, repo = "", commit = "", path] = /^(.*?)@([0-9a-f]{64}|[0-9a-f]{40})(?::(.+))?$/is.exec(rest) ?? []
  const isRepo = isPublicHttps(repo) || (options?.radicle && /^rad:z\w+$/.test(repo))
  if (!isRepo || /\p{Cc}/u.test(rest)) {
    return malformed("repository", "[label=]<url>@<full commit id>[:path]")
  }
  return Either.right({ repo, commit: commit.toLowerCase(), ...(path && { path }), ...labelled })
}

/** Reads `[label=]ipfs://<cid>` or `[label=]magnet:?…`; `undefined` for anything else. */
export const parsePeerLink = (text: string): PeerLink | undefined => {
  const { labelled, rest } = splitLabel(text)
  if (rest.startsWith("ipfs://")) return { ipfs: rest, ...labelled }
  return rest.startsWith("magnet:?") ? { magnet: rest, ...labelled } : undefined
}
