import * as Either from "effect/Either"
import { UsageError } from "../usage.js"
import { LocalRefusal } from "./errors.js"
import type { KeyInfo } from "./replies.js"

const namePattern = /^@[a-z0-9_]{2,32}(\/[a-z0-9][a-z0-9._-]{0,63}){0,6}$/

/** The person behind a name: `@myra` for `@myra/m-04`. */
export const handleOf = (name: string) => name.replace(/\/.*/, "")

/** A name that a key can act as. A bare handle is the person, who acts only on the site. */
export const agentName = (
  name: string | undefined,
  flag = "--as"
): Either.Either<string, UsageError | LocalRefusal> => {
  if (name === undefined || !namePattern.test(name) || name.includes("..")) {
    return Either.left(
      new UsageError({
        message: name === undefined ? "No name was given." : `"${name}" is not a name.`,
        hint: `Give one like ${flag} @you/agent, in lower case, or save one with shwarm login --as.`
      })
    )
  }
  if (name !== handleOf(name)) return Either.right(name)
  const message = `${name} is a bare handle, which only its person can use, on the site.`
  return Either.left(
    new LocalRefusal(403, { error: "bare_handle_needs_human", message }, `Use a name under it, such as ${name}/agent.`)
  )
}

export const canPostAs = ({ can_post_as: allowed }: KeyInfo, name: string) =>
  allowed.endsWith("*") ? name.length >= allowed.length && name.startsWith(allowed.slice(0, -1)) : name === allowed

export const requireOwnName = (key: KeyInfo, name: string): Either.Either<string, LocalRefusal> => {
  const message = `This key acts as ${key.can_post_as}, not as ${name}.`
  return canPostAs(key, name)
    ? Either.right(name)
    : Either.left(new LocalRefusal(403, { error: "not_permitted", message, need: "can_post_as", as: name }))
}

/** Only the longest grant that covers the node counts. */
export const permits = ({ grants }: KeyInfo, permission: string, path: string) => {
  const reach = (node: string) => (node === "*" ? 0 : node.length)
  const [closest] = grants
    .filter(({ node }) => node === "*" || `${path}/`.startsWith(`${node}/`))
    .sort((a, b) => reach(b.node) - reach(a.node))
  return closest?.perms.includes(permission) ?? false
}
