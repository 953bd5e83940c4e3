import * as HttpRouter from "@effect/platform/HttpRouter"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { contract } from "../schemas/chaotic/contract.js"
import type { Operation } from "../schemas/chaotic/operation.js"
import { exportPath, ImportReport, importPath } from "../schemas/chaotic/transfer.js"
import { operationsPath } from "../schemas/chaotic/wire.js"
import { onFirstUse } from "../schemas/onFirstUse.js"
import { version } from "../version.js"
import { jsonSchemaOf } from "./jsonSchema.js"
import { Envelope } from "./operations.js"
import { reply } from "./replies.js"
import type { RouteSpec } from "./rest/binding.js"
import { restRoutes } from "./rest/index.js"
import { TransferRequest } from "./transfer.js"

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
  const envelope = jsonSchemaOf(Envelope)
  const properties = { ...envelope.properties, input: jsonSchemaOf(operation.input()) }
  return {
    operationId: name,
    ...common(name, operation),
    requestBody: json({ ...envelope, properties }),
    responses: responses(200, jsonSchemaOf(operation.output()))
  }
}

const restOperation = (route: RouteSpec, operation: Operation) => {
  const input = jsonSchemaOf(operation.input())
  const output = jsonSchemaOf(operation.output())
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

/** Import and export stream a file, so they are routes of their own and not operations. */
const transferPaths = () => {
  const shared = {
    tags: ["transfer"],
    parameters: [{ name: "request", in: "query", ...json(jsonSchemaOf(TransferRequest)) }]
  }
  const file = { schema: { type: "string" } }
  return {
    [`/api${importPath}`]: {
      get: {
        summary: "Check that the caller may import, before sending a file",
        ...shared,
        responses: responses(200, jsonSchemaOf(Schema.Struct({ max_bytes: Schema.Number })))
      },
      post: {
        summary: "Merge a file of workgate's JSON lines into a project",
        ...shared,
        requestBody: { required: true, content: { "application/jsonl": file } },
        responses: responses(200, jsonSchemaOf(ImportReport))
      }
    },
    [`/api${exportPath}`]: {
      get: {
        summary: "Export a project as JSON lines or CSV",
        ...shared,
        responses: {
          ...responses(200, {}),
          200: { description: "The file", content: { "application/jsonl": file, "text/csv": file } }
        }
      }
    }
  }
}

/** Every operation of the contract, every route that is bound to one, and import and export. */
export const openApiDocument = Effect.promise(async () => {
  const paths: Record<string, Record<string, object>> = transferPaths()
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
      onFirstUse,
      Effect.runSync
    )
  )
