import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as JSONSchema from "effect/JSONSchema"
import { ArrayFormatter, type ParseError } from "effect/ParseResult"
import * as Schema from "effect/Schema"

/** A call's arguments do not fit its tool's schema, so the tool did not run. */
export class InvalidArguments extends Data.TaggedError("InvalidArguments")<{ readonly message: string }> {}

export interface Tool<E, R> {
  readonly description: string
  /** Whether it changes nothing, which lets a client call it without asking. */
  readonly readOnly: boolean
  readonly inputSchema: () => { readonly type: "object" } & Record<string, unknown>
  /** Succeeds with the text of the result. */
  readonly call: (args: Readonly<Record<string, unknown>>) => Effect.Effect<string, E | InvalidArguments, R>
}

/** Strict clients refuse a root that is not an object, and any `$ref`, `$defs`, `$id` or `$schema`. */
const toStrictJsonSchema = (schema: Schema.Schema.Any) => {
  const definitions: Record<string, JSONSchema.JsonSchema7> = {}
  const inline = (node: unknown, areNames = false): unknown => {
    if (Array.isArray(node)) return node.map((item) => inline(item))
    if (typeof node !== "object" || node === null) return node
    const { $ref, $id: _, ...own } = node as Record<string, unknown>
    // Effect's titles only name its filters, as in "maxLength(200)".
    const kept = Object.entries(own).filter(([key]) => areNames || key !== "title")
    return {
      ...(typeof $ref === "string" ? (inline(definitions[$ref]) as object) : {}),
      ...Object.fromEntries(kept.map(([key, value]) => [key, inline(value, !areNames && key === "properties")]))
    }
  }
  const root = inline(JSONSchema.fromAST(schema.ast, { definitions, definitionPath: "" })) as Record<string, unknown>
  // An empty struct comes out as "any object or array".
  return { ...("properties" in root ? root : { properties: {}, additionalProperties: false }), type: "object" as const }
}

const explain = (error: ParseError) => {
  const problems = ArrayFormatter.formatErrorSync(error).map(({ path, message }) => `${path.join(".")}: ${message}`)
  return new InvalidArguments({
    message: problems
      .slice(0, 5)
      .map((problem) => problem.slice(0, 300))
      .join("; ")
  })
}

/** `input` is a struct. An argument that it lacks is refused, and one given as `null` counts as not given. */
export const tool = <A, I, E, R>(definition: {
  readonly description: string
  readonly readOnly?: boolean
  readonly input: Schema.Schema<A, I>
  readonly run: (args: A) => Effect.Effect<string, E, R>
}): Tool<E, R> => ({
  description: definition.description,
  readOnly: definition.readOnly ?? false,
  inputSchema: () => toStrictJsonSchema(definition.input),
  call: (args) =>
    Schema.decodeUnknown(definition.input, { onExcessProperty: "error" })(
      Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null))
    ).pipe(Effect.mapError(explain), Effect.flatMap(definition.run))
})
