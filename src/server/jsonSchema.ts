import * as JSONSchema from "effect/JSONSchema"
import type * as Schema from "effect/Schema"
import * as AST from "effect/SchemaAST"

interface JsonSchema {
  readonly properties?: Readonly<Record<string, JsonSchema>>
  readonly required?: ReadonlyArray<string>
}

/** What a schema takes or gives on the wire, for OpenAPI. It is copied without `$id`, which may not repeat within a document. */
export const jsonSchemaOf = ({ ast }: Schema.Schema.Any): JsonSchema => {
  const definitions: Record<string, JSONSchema.JsonSchema7> = {}
  const options = { definitions, target: "openApi3.1", additionalPropertiesStrategy: "allow" } as const
  const text = JSON.stringify(JSONSchema.fromAST(unsuspended(ast), { ...options, definitionPath: "" }))
  return JSON.parse(text, (key, value) => (key === "$id" ? undefined : (definitions[value?.$ref] ?? value)))
}

/** The contract suspends schemas only to build them late. JSON Schema would take each for a recursive one. */
const unsuspended = (ast: AST.AST): AST.AST => {
  switch (ast._tag) {
    case "Suspend":
      return unsuspended(ast.f())
    case "Transformation":
      return unsuspended(ast.from)
    case "Refinement":
      return new AST.Refinement(unsuspended(ast.from), ast.filter, ast.annotations)
    case "Union":
      return AST.Union.make(ast.types.map(unsuspended), ast.annotations)
    case "TupleType":
      return new AST.TupleType(
        ast.elements.map(({ type, isOptional }) => new AST.OptionalType(unsuspended(type), isOptional)),
        ast.rest.map(({ type }) => new AST.Type(unsuspended(type))),
        ast.isReadonly
      )
    case "TypeLiteral":
      return new AST.TypeLiteral(
        ast.propertySignatures.map(
          ({ name, type, isOptional }) => new AST.PropertySignature(name, unsuspended(type), isOptional, true)
        ),
        ast.indexSignatures.map(({ parameter, type }) => new AST.IndexSignature(parameter, unsuspended(type), true))
      )
    default:
      return ast
  }
}
