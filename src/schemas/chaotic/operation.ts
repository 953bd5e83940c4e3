import * as Either from "effect/Either"
import * as ParseResult from "effect/ParseResult"
import * as Schema from "effect/Schema"
import { invalid } from "./errors.js"

/**
 * - `read` and `write` run in one transaction, for a known caller.
 * - `steps` opens its own transactions, because it waits, hashes a password or has no caller yet.
 */
export type Kind = "read" | "write" | "steps"

/** Something a user asks for, whole. Its schemas are built on first use, which keeps every other command quick. */
export interface Operation<
  K extends Kind = Kind,
  I extends Schema.Schema.AnyNoContext = Schema.Schema.AnyNoContext,
  O extends Schema.Schema.AnyNoContext = Schema.Schema.AnyNoContext
> {
  readonly kind: K
  readonly input: () => I
  readonly output: () => O
  /** The reply holds a secret, so it is never stored for a replay. */
  readonly returnsSecret: boolean
  /** It needs no credential. */
  readonly isPublic: boolean
}

const once = <A>(make: () => A) => {
  let made: A | undefined
  return () => {
    made ??= make()
    return made
  }
}

const operation =
  <K extends Kind>(kind: K) =>
  <F extends Schema.Struct.Fields, O extends Schema.Schema.AnyNoContext>(
    fields: () => F,
    output: () => O,
    options?: { readonly returnsSecret?: boolean; readonly isPublic?: boolean }
  ): Operation<K, Schema.Schema<Schema.Struct.Type<F>, Schema.Struct.Encoded<F>>, O> => ({
    kind,
    // No field of the contract needs a service to decode.
    input: once(() => Schema.make(Schema.Struct(fields()).ast)),
    output: once(output),
    returnsSecret: options?.returnsSecret ?? false,
    isPublic: options?.isPublic ?? false
  })

export const read = operation("read")
export const write = operation("write")
export const steps = operation("steps")

/** One fault a field, in words that do not repeat the value. */
export const faultsOf = (issue: ParseResult.ParseIssue) => {
  const faults = ParseResult.ArrayFormatter.formatIssueSync(issue).map(({ _tag, path, message }) => ({
    loc: path.map((part) => (typeof part === "number" ? part : String(part))),
    msg: _tag === "Missing" ? "Field required" : message.replace(/, actual .*/s, "")
  }))
  const byField = new Map<string, typeof faults>()
  for (const fault of faults) byField.set(fault.loc.join(), [...(byField.get(fault.loc.join()) ?? []), fault])
  return [...byField.values()].flatMap((all) => {
    // Each optional or nullable field also complains that the value is not undefined, or not null.
    const telling = all.filter(({ msg }) => !/^Expected (undefined|null)$/.test(msg))
    const msg = telling.map(({ msg }, index) => (index === 0 ? msg : msg.replace(/^Expected /, ""))).join(" or ")
    return telling.slice(0, 1).map(({ loc }) => ({ loc, msg }))
  })
}

export const decodeInput = (operation: Operation, input: unknown) =>
  Either.mapLeft(ParseResult.decodeUnknownEither(operation.input())(input), (issue) => invalid(faultsOf(issue)))

/** An operation's input, once decoded. */
export type DecodedInput<O> = O extends Operation ? ReturnType<O["input"]>["Type"] : never

export type Output<O> = O extends Operation ? ReturnType<O["output"]>["Type"] : never
