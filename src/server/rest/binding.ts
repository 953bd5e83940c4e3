import * as HttpRouter from "@effect/platform/HttpRouter"
import { HttpServerRequest, ParsedSearchParams } from "@effect/platform/HttpServerRequest"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import * as AST from "effect/SchemaAST"
import type { Engine } from "../../engine/Engine.js"
import { type InputOf, type OperationName, type OutputOf, operationNamed } from "../../schemas/chaotic/contract.js"
import { type FieldFault, invalid, type TrackerError } from "../../schemas/chaotic/errors.js"
import { trackerOver } from "../../services/chaotic/embedded.js"
import { reply } from "../replies.js"
import { addressOf, credentialOf, jsonBodyOf } from "../request.js"
import { type Failure, hideUnknownTeam } from "./failures.js"

type Fields = Readonly<Record<string, unknown>>

interface Shape<N extends OperationName> {
  /** 200 by default, and 204 for DELETE. */
  readonly status?: number
  /** The original's name for each field that the operation calls something else. */
  readonly names?: { readonly [Field in keyof InputOf<N>]?: string }
  readonly defaults?: Partial<InputOf<N>>
  /** Fields that the operation could do without, but the route cannot. */
  readonly requires?: ReadonlyArray<keyof InputOf<N> & string>
  /** Fields that come in the query although the route has a body. */
  readonly inQuery?: ReadonlyArray<keyof InputOf<N> & string>
  /** Fields of a PATCH for which null changes nothing. In a POST, that goes for all that cannot be null. */
  readonly ignoresNull?: ReadonlyArray<keyof InputOf<N> & string>
  /** The original's word on a failure, where it differs from the operation's. */
  readonly failure?: Failure
  /** The last word on the input, for what renaming cannot express. */
  readonly input?: (input: Fields) => Effect.Effect<Fields, TrackerError>
  /** A page becomes a bare array by default. */
  readonly reply?: (output: OutputOf<N>) => unknown
}

const canBe = (ast: AST.AST, is: (ast: AST.AST) => boolean): boolean =>
  AST.isUnion(ast) ? ast.types.some((member) => canBe(member, is)) : AST.isSuspend(ast) ? canBe(ast.f(), is) : is(ast)

const isNull = (ast: AST.AST) => AST.isLiteral(ast) && ast.literal === null

/** A query holds only text, and the original also takes `"3"` for 3 in a body. */
const coerce = (ast: AST.AST, value: unknown) => {
  if (typeof value !== "string") return value
  if (canBe(ast, AST.isTupleType)) return [value]
  if (canBe(ast, AST.isNumberKeyword) && /^-?\d+(\.\d+)?$/.test(value)) return Number(value)
  return canBe(ast, AST.isBooleanKeyword) && /^(true|false|1|0)$/i.test(value) ? /^(true|1)$/i.test(value) : value
}

type Method = "GET" | "POST" | "PATCH" | "DELETE"

/** What the OpenAPI document needs to know of a route. */
export interface RouteSpec {
  readonly method: Method
  readonly path: string
  readonly operation: string
  readonly status: number
  readonly hasBody: boolean
  readonly names: Readonly<Record<string, string | undefined>>
  readonly defaults: Fields
  readonly requires: ReadonlyArray<string>
  readonly inQuery: ReadonlyArray<string>
  readonly reshapesReply: boolean
}

/** One of the original's routes, as a thin binding to an operation. Path parameters are named as its fields. */
export const route = <N extends OperationName>(line: `${Method} /${string}`, name: N, shape: Shape<N> = {}) => {
  const [method, path] = line.split(" ") as [Method, string]
  const spec: RouteSpec = {
    method,
    path,
    operation: name,
    status: shape.status ?? (method === "DELETE" ? 204 : 200),
    hasBody: method === "POST" || method === "PATCH",
    names: shape.names ?? {},
    defaults: shape.defaults ?? {},
    requires: shape.requires ?? [],
    inQuery: shape.inQuery ?? [],
    reshapesReply: shape.reply !== undefined
  }
  let fields: ReadonlyArray<AST.PropertySignature> | undefined

  const meansNothing = (field: string, type: AST.AST) =>
    method === "POST" ? !canBe(type, isNull) : shape.ignoresNull?.some((ignoring) => ignoring === field)

  const handle = Effect.fnUntraced(function* (engine: Engine) {
    const request = yield* HttpServerRequest
    const inQuery: Fields = yield* ParsedSearchParams
    const inPath = yield* HttpRouter.params
    const operation = yield* operationNamed(name)
    const session = {
      credential: credentialOf(request),
      interactive: request.headers["x-chaotic-interactive"] === "1",
      address: addressOf(request)
    }

    const located = ({ loc: [field, ...inner], msg }: FieldFault): FieldFault => {
      const spelled = spec.names[String(field)] ?? String(field)
      const isInQuery = spelled in inQuery || !spec.hasBody || spec.inQuery.includes(String(field))
      const place = String(field) in inPath ? "path" : isInQuery ? "query" : "body"
      return { loc: [place, spelled, ...inner], msg }
    }
    const readInput = Effect.flatMap(spec.hasBody ? jsonBodyOf(request) : Effect.succeed<Fields>({}), (inBody) => {
      fields ??= AST.getPropertySignatures(AST.encodedAST(operation.input().ast))
      const given: Record<string, unknown> = { ...spec.defaults }
      for (const { name: field, type } of fields) {
        const spelled = spec.names[String(field)] ?? String(field)
        const value = inPath[String(field)] ?? (spelled in inBody ? inBody[spelled] : inQuery[spelled])
        if (value === null && meansNothing(String(field), type)) continue
        if (value !== undefined) given[String(field)] = coerce(type, value)
      }
      const missing = spec.requires.filter((field) => given[field] === undefined)
      if (missing.length > 0) return invalid(missing.map((field) => located({ loc: [field], msg: "Field required" })))
      return shape.input ? shape.input(given) : Effect.succeed(given)
    })
    // A stranger is told so before being told what is wrong with their request.
    const input = yield* Effect.tapError(readInput, ({ code }) =>
      operation.isPublic || code === "too_large" ? Effect.void : engine.call(session, "accounts.me", {})
    )

    const output = yield* Effect.catchAll(
      engine.call(session, name, input, { idempotencyKey: request.headers["idempotency-key"] }),
      (error) =>
        error.code === "invalid"
          ? invalid(((error.details?.fields ?? []) as ReadonlyArray<FieldFault>).map(located))
          : (shape.failure ?? hideUnknownTeam)(error, input, trackerOver(engine, session).call)
    )
    const body =
      shape.reply?.(output as OutputOf<N>) ?? (Predicate.hasProperty(output, "items") ? output.items : output)
    return reply(spec.status, body)
  })

  const bind = (engine: Engine) => HttpRouter.makeRoute(method, `/api${path}`, handle(engine))
  return Object.assign(bind, { spec })
}

export const created = { status: 201 }
export const limit = (limit: number) => ({ defaults: { limit } })
