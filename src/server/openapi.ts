import * as HttpRouter from "@effect/platform/HttpRouter"
import * as Effect from "effect/Effect"
import * as JSONSchema from "effect/JSONSchema"
import type * as Schema from "effect/Schema"
import * as AST from "effect/SchemaAST"
import { contract } from "../schemas/chaotic/contract.js"
import type { Operation } from "../schemas/chaotic/operation.js"
import { operationsPath } from "../schemas/chaotic/wire.js"
import { version } from "../version.js"
import { Envelope } from "./operations.js"
import { reply } from "./replies.js"
import type { RouteSpec } from "./rest/binding.js"
import { restRoutes } from "./rest/index.js"

interface JsonSchema {
  readonly properties?: Readonly<Record<string, JsonSchema>>
  readonly required?: ReadonlyArray<string>
}

/** Copied without `$id`, which may not repeat within a document. */
const jsonSchemaOf = (ast: AST.AST): JsonSchema => {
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

const describe = ({ ast }: Schema.Schema.Any) => jsonSchemaOf(ast)

const json = (schema: object) => ({ content: { "application/json": { schema } } })

const responses = (status: number, schema: object) => ({
  [status]: { description: "Done", ...(status !== 204 && json(schema)) },
  default: { $ref: "#/components/responses/Error" }
})

const errorResponse = {
  description: "Refused or failed. `detail` is as the original sends it, and `code` is stable.",
  ...json({
    type: "object",
    required: ["detail"],
    properties: {
      detail: {},
      details: { type: "object" },
      transient: { type: "boolean" },
      ...Object.fromEntries(["tag", "code", "message", "hint"].map((name) => [name, { type: "string" }]))
    }
  })
}

const common = (name: string, { isPublic }: Operation) => ({
  tags: name.split(".", 1),
  ...(isPublic && { security: [] })
})

const ownOperation = (name: string, operation: Operation) => {
  const envelope = describe(Envelope)
  const properties = { ...envelope.properties, input: describe(operation.input()) }
  return {
    operationId: name,
    ...common(name, operation),
    requestBody: json({ ...envelope, properties }),
    responses: responses(200, describe(operation.output()))
  }
}

const restOperation = (route: RouteSpec, operation: Operation) => {
  const input = describe(operation.input())
  const output = describe(operation.output())
  const fields = Object.entries(input.properties ?? {}).map(([field, schema]) => {
    const isInPath = route.path.split("/").includes(`:${field}`)
    const isRequired = input.required?.includes(field) && !(field in route.defaults)
    return {
      name: isInPath ? field : (route.names[field] ?? field),
      in: isInPath ? "path" : route.hasBody && !route.inQuery.includes(field) ? "body" : "query",
      required: isInPath || isRequired || route.requires.includes(field),
      schema: isInPath ? { type: "string" } : { ...schema, default: route.defaults[field] }
    }
  })
  const inBody = fields.filter((field) => field.in === "body")
  const body = {
    type: "object",
    properties: Object.fromEntries(inBody.map(({ name, schema }) => [name, schema])),
    required: inBody.filter(({ required }) => required).map(({ name }) => name)
  }
  return {
    summary: `The original's route to ${route.operation}`,
    ...common(route.operation, operation),
    parameters: fields.filter((field) => field.in !== "body"),
    ...(inBody.length > 0 && { requestBody: json(body) }),
    responses: responses(route.status, route.reshapesReply ? {} : (output.properties?.items ?? output))
  }
}

/** Every operation of the contract, and every route that is bound to one. */
export const openApiDocument = Effect.promise(async () => {
  const paths: Record<string, Record<string, object>> = {}
  for (const [resource, load] of Object.entries(contract)) {
    for (const [verb, operation] of Object.entries<Operation>((await load()).operations)) {
      const name = `${resource}.${verb}`
      paths[`/api${operationsPath}/${name}`] = { post: ownOperation(name, operation) }
      for (const { spec } of restRoutes.filter(({ spec }) => spec.operation === name)) {
        const path = `/api${spec.path.replace(/:(\w+)/g, "{$1}")}`
        paths[path] = { ...paths[path], [spec.method.toLowerCase()]: restOperation(spec, operation) }
      }
    }
  }
  return {
    openapi: "3.1.0",
    info: { title: "workgate", version },
    security: [{ bearer: [] }],
    paths,
    components: {
      securitySchemes: { bearer: { type: "http", scheme: "bearer", description: "An API key or a login token." } },
      responses: { Error: errorResponse }
    }
  }
})

export const openApiRoute = () =>
  HttpRouter.makeRoute(
    "GET",
    "/openapi.json",
    openApiDocument.pipe(
      Effect.map((document) => reply(200, document)),
      Effect.cached,
      Effect.runSync,
      Effect.uninterruptible
    )
  )
