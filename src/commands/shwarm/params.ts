import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { nodeOn } from "../../schemas/shwarm/addresses.js"
import { type LinkDraft, parseFileLink, parsePeerLink, parseRepoLink } from "../../schemas/shwarm/links.js"
import type { Reply } from "../../schemas/shwarm/Reply.js"
import { UsageError } from "../../schemas/usage.js"
import { Input } from "../../services/Input.js"
import { Output } from "../../services/Output.js"
import { Shwarm } from "../../services/shwarm/Shwarm.js"
import { Arg, Flag } from "../kernel/Param.js"

// What several commands take, and how it is checked before anything is sent.

export const nodeArg = Arg.text("node", "A node's path or address")
export const asFlag = Flag.text("--as", "Act as this name, such as @you/agent (default: the profile's)")
export const textArg = (help: string, required: boolean) =>
  Arg.text("text", `${help} (- for stdin)`).repeated({ atLeastOnce: required })
/** Its value goes through `texts`. */
export const textFlag = (name: string, help: string) => Flag.text(name, `${help} (- for stdin)`)
export const fileLinksFlag = (name: string, help: string) =>
  Flag.text(name, `${help}: [label=]<url>[#sha256=<hash>] (repeatable)`).repeated()
export const repoLinksFlag = (name: string, help: string) =>
  Flag.text(name, `${help}: [label=]<url>@<commit>[:path] (repeatable)`).repeated()

/** Under `--json`, a command prints the server's body as it came. */
export const json = (reply: Reply) => reply.json

export const format = Effect.map(Output, ({ isJson }) => (isJson ? ("json" as const) : ("text" as const)))

export const nodeHere = (text: string, options?: { readonly submission: boolean }) =>
  Effect.flatMap(Shwarm, ({ server }) => nodeOn(server, text, options))

export const refuseIf = (condition: unknown, message: string, hint?: string) =>
  condition ? Effect.fail(new UsageError({ message, hint })) : Effect.void

const isGiven = (value: unknown) => (Array.isArray(value) ? value.length > 0 : value !== undefined && value !== false)

/** Refuses flags that would otherwise be ignored, as in "--human needs --people." */
export const refuseFlags = (applies: boolean, flags: Readonly<Record<string, unknown>>, reason: string) => {
  const stray = Object.keys(flags).find((name) => isGiven(flags[name]))
  return refuseIf(applies && stray, `${stray} ${reason}.`)
}

type Typed = string | ReadonlyArray<string> | undefined

/** Joins words with spaces, and reads stdin for the one value that is a lone `-`. */
export const texts = Effect.fnUntraced(function* <const T extends Readonly<Record<string, Typed>>>(typed: T) {
  const joined = Object.entries(typed).map(([key, value]) => [key, typeof value === "object" ? value.join(" ") : value])
  const fromStdin = joined.filter(([, text]) => text === "-")
  yield* refuseIf(fromStdin.length > 1, "Only one input can come from stdin.")
  const stdin = fromStdin.length > 0 ? (yield* (yield* Input).stdin).trimEnd() : undefined
  yield* refuseIf(stdin === "", "Standard input was empty, so nothing was sent.")
  return Object.fromEntries(joined.map(([key, text]) => [key, text === "-" ? stdin : text])) as {
    readonly [K in keyof T]: undefined extends T[K] ? string | undefined : string
  }
})

/** Files, then repositories. Only a passed claim may link what is not on https. */
export const parseLinks = (files: ReadonlyArray<string>, repos: ReadonlyArray<string>, isPassedClaim = false) =>
  Either.all([
    ...files.map((text): Either.Either<LinkDraft, UsageError> => {
      const peer = isPassedClaim ? parsePeerLink(text) : undefined
      return peer ? Either.right(peer) : parseFileLink(text)
    }),
    ...repos.map((text) => parseRepoLink(text, { radicle: isPassedClaim }))
  ])
