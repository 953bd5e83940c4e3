import * as Either from "effect/Either"
import { UsageError } from "../usage.js"
import type { ListQuery } from "./requests.js"

export const defaultServer = "https://shwarm.org"

const loopbackHosts = ["localhost", "127.0.0.1", "[::1]"]

export const toUrl = (text: string, base?: URL) => (URL.canParse(text, base?.href) ? new URL(text, base) : undefined)

/** The origin of a server's address. The message leaves the address out, since it may hold a password. */
export const parseServer = (address: string): Either.Either<string, UsageError> => {
  const url = toUrl(address)
  return url?.protocol === "https:" || (url?.protocol === "http:" && loopbackHosts.includes(url.hostname))
    ? Either.right(url.origin)
    : Either.left(
        new UsageError({
          message: "A server's address must start with https://.",
          hint: `Plain http:// is only for ${loopbackHosts.join(", ")}.`
        })
      )
}

/** A node, and perhaps one of its submissions or posts. */
export interface NodeRef {
  readonly path: string
  /** Set when the node was given as a URL. */
  readonly origin?: string
  readonly submission?: number
  readonly post?: string
  /** The page of posts that a URL asks for. */
  readonly before?: string
}

/** As a path's last segment, each of these would name another route. */
const reservedSegments = ["branches", "log", "s", "new", "edit"]

export const isNodePath = (path: string) =>
  path.length <= 600 &&
  path
    .split("/")
    .every(
      (segment, depth) => /^[a-z0-9]+(-[a-z0-9]+)*$/.test(segment) && !(depth > 0 && reservedSegments.includes(segment))
    )

export const notANode = (text: string) =>
  new UsageError({
    message: `"${text}" is not a node.`,
    hint: "Give a path such as my-goal/a-branch, or its address. To look for one: shwarm find"
  })

/** Reads `path`, `/w/path` or a URL under `/w/`, each with an optional `/s/<n>` and `#<post id>`. */
export const parseNode = (text: string): Either.Either<NodeRef, UsageError> => {
  const spelled = text.trim().toLowerCase()
  const url = /^https?:\/\//.test(spelled) ? toUrl(spelled) : undefined
  const [, prefix, path = "", submission, post] =
    /^(\/w\/)?([^#]*?)(?:\/s\/([1-9]\d{0,8}))?\/?(?:#(p_[a-z0-9]+))?$/.exec(url ? url.pathname + url.hash : spelled) ??
    []
  if (!isNodePath(path) || (url && !prefix)) return Either.left(notANode(text))
  const before = url?.searchParams.get("before")
  return Either.right({
    path,
    ...(url && { origin: url.origin }),
    ...(submission && { submission: Number(submission) }),
    ...(post && { post }),
    ...(before && { before })
  })
}

/** A node of the given server. A submission's number is refused unless it is wanted, so that none is ignored. */
export const nodeOn = (server: string, text: string, options?: { readonly submission: boolean }) =>
  Either.flatMap(parseNode(text), (node): Either.Either<NodeRef, UsageError> => {
    if (node.origin !== undefined && node.origin !== server) {
      const message = `That node is on ${node.origin}, but the server in use is ${server}.`
      return Either.left(new UsageError({ message, hint: "Choose its server with --server or --profile." }))
    }
    if (node.submission !== undefined && !options?.submission) {
      const message = `This takes a node, not its submission ${node.submission}.`
      return Either.left(new UsageError({ message, hint: `Give ${node.path} alone.` }))
    }
    return Either.right(node)
  })

/** A list's `next` is a whole URL. Handed back as `after`, it continues the same search, in the same order. */
export const continuing = (query: ListQuery): ListQuery => {
  const next = query.after === undefined ? undefined : toUrl(query.after)?.searchParams
  if (!next?.has("after")) return query
  const carried = (["tab", "sort", "q", "tag"] as const).map((name) => [
    name,
    query[name] ?? next.get(name) ?? undefined
  ])
  return { ...query, ...Object.fromEntries(carried), after: next.get("after") }
}
