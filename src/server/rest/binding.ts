import * as HttpRouter from "@effect/platform/HttpRouter"
import { HttpServerRequest, ParsedSearchParams } from "@effect/platform/HttpServerRequest"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import * as AST from "effect/SchemaAST"
import type { Engine } from "../../engine/Engine.js"
import { type InputOf, type OperationName, type OutputOf, operationNamed } from "../../schemas/chaotic/contract.js"
import { type FieldFault, invalid, type TrackerError } from "../../schemas/chaotic/errors.js"
import { reply } from "../replies.js"
import { credentialOf, jsonBodyOf } from "../request.js"

type Fields = Readonly<Record<string, unknown>>

interface Shape<N extends OperationName> {
  /** 200 by default, and 204 for DELETE. */
  readonly status?: number
  /** The original's name for each field that the operation calls something else. */
  readonly names?: { readonly [Field in keyof InputOf<N>]?: string }
  readonly defaults?: Partial<InputOf<N>>
  /** Fields that the operation could do without, but the route cannot. */
  readonly requires?: ReadonlyArray<keyof InputOf<N> & string>
  /** The last word on the input, for what renaming cannot express. */
  readonly input?: (input: Fields) => Effect.Effect<Fields, TrackerError>
  /** A page becomes a bare array by default. */
  readonly reply?: (output: OutputOf<N>) => unknown
}

const canBe = (ast: AST.AST, is: (ast: AST.AST) => boolean): boolean =>
  AST.isUnion(ast) ? ast.types.some((member) => canBe(member, is)) : AST.isSuspend(ast) ? canBe(ast.f(), is) : is(ast)

/** A query holds only text, and the original also takes `"3"` for 3 in a body. */
const coerce = (ast: AST.AST, value: unknown) => {
  if (typeof value !== "string") return value
  if (canBe(ast, AST.isTupleType)) return [value]
  if (canBe(ast, AST.isNumberKeyword) && /^-?\d+(\.\d+)?$/.test(value)) return Number(value)
  return canBe(ast, AST.isBooleanKeyword) && /^(true|false|1|0)$/i.test(value) ? /^(true|1)$/i.test(value) : value
}

/** One of the original's routes, as a thin binding to an operation. Path parameters are named as its fields. */
export const route =
  <N extends OperationName>(line: `${"GET" | "POST" | "PATCH" | "DELETE"} /${string}`, name: N, shape: Shape<N> = {}) =>
  (engine: Engine) => {
    const [method, path] = line.split(" ") as ["GET" | "POST" | "PATCH" | "DELETE", string]
    const names: Readonly<Record<string, string | undefined>> = shape.names ?? {}
    let fields: ReadonlyArray<AST.PropertySignature> | undefined

    const handler = Effect.gen(function* () {
      const request = yield* HttpServerRequest
      const inQuery: Fields = yield* ParsedSearchParams
      const inBody = method === "POST" || method === "PATCH" ? yield* jsonBodyOf(request) : {}
      const inPath = yield* HttpRouter.params
      fields ??= AST.getPropertySignatures(AST.encodedAST((yield* operationNamed(name)).input().ast))

      const located = ({ loc: [field, ...inner], msg }: FieldFault): FieldFault => {
        const spelled = names[String(field)] ?? String(field)
        const place = String(field) in inPath ? "path" : spelled in inQuery || method === "GET" ? "query" : "body"
        return { loc: [place, spelled, ...inner], msg }
      }
      const given: Record<string, unknown> = { ...shape.defaults }
      for (const { name: field, type } of fields) {
        const spelled = names[String(field)] ?? String(field)
        const value = inPath[String(field)] ?? (spelled in inBody ? inBody[spelled] : inQuery[spelled])
        if (value !== undefined) given[String(field)] = coerce(type, value)
      }
      const missing = shape.requires?.filter((field) => given[field] === undefined) ?? []
      if (missing.length > 0)
        return yield* invalid(missing.map((field) => located({ loc: [field], msg: "Field required" })))

      const session = {
        credential: credentialOf(request),
        interactive: request.headers["x-chaotic-interactive"] === "1"
      }
      const input = shape.input ? yield* shape.input(given) : given
      const output = yield* engine
        .call(session, name, input, { idempotencyKey: request.headers["idempotency-key"] })
        .pipe(
          Effect.catchIf(
            (error) => error.code === "invalid",
            (error) => invalid(((error.details?.fields ?? []) as ReadonlyArray<FieldFault>).map(located))
          )
        )
      const body =
        shape.reply?.(output as OutputOf<N>) ?? (Predicate.hasProperty(output, "items") ? output.items : output)
      return reply(shape.status ?? (method === "DELETE" ? 204 : 200), body)
    })
    return HttpRouter.makeRoute(method, `/api${path}`, handler)
  }

export const created = { status: 201 }
export const limit = (limit: number) => ({ defaults: { limit } })
