import type { HttpClient } from "@effect/platform/HttpClient"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import type { User } from "../../../schemas/chaotic/accounts.js"
import type { OperationsOf, Resource } from "../../../schemas/chaotic/contract.js"
import * as Errors from "../../../schemas/chaotic/errors.js"
import type { Page } from "../../../schemas/chaotic/fields.js"
import type { DecodedInput, Output } from "../../../schemas/chaotic/operation.js"
import type { Session } from "../../../schemas/chaotic/session.js"
import { type Answer, badReply, exchange, isOutage, type Outgoing, outage } from "../exchange.js"

type Reply<A> = Effect.Effect<A, Errors.TrackerError>
type Scalar = string | number | boolean | undefined
export type Query = Readonly<Record<string, Scalar | ReadonlyArray<Scalar>>>

/** Spells out each operation of a resource as calls to the original's REST API. */
export type Adapters<R extends Resource> = {
  readonly [Verb in keyof OperationsOf<R>]?: (
    api: Api,
    input: DecodedInput<OperationsOf<R>[Verb]>
  ) => Reply<Output<OperationsOf<R>[Verb]>>
}

/** A path whose every value is escaped: path`/issues/${id}`. */
export const path = (parts: TemplateStringsArray, ...values: ReadonlyArray<string | number>) =>
  // A segment of only dots would be resolved as a step in the path, however it is escaped.
  String.raw(parts, ...values.map((value) => encodeURIComponent(String(value).replace(/^\.+$/, "-"))))

/** The original's lists have no "all", and no total. */
export const everything = 1_000_000

const errorOfStatus = { 401: "Unauthenticated", 403: "Forbidden", 404: "NotFound", 409: "Conflict" } as const
const codeOfStatus: Readonly<Record<number, string>> = { 401: "unauthenticated", 403: "forbidden", 404: "not_found" }

/** The original gives most refusals no code. */
const codeOfWording = [
  [/already/i, "already_exists"],
  [/relation to itself/i, "self_relation"],
  [/set parent|own parent|^parent issue/i, "bad_parent"]
] as const

const errorFrom = (url: string, { status, body }: Answer): Errors.TrackerError => {
  if (isOutage(status)) return outage(url, status)
  const detail = Predicate.isRecord(body) ? body.detail : undefined
  if (Array.isArray(detail)) {
    const isPlace = (part: unknown, index: number) => index === 0 && /^(body|query|path|header)$/.test(String(part))
    const faults = detail as ReadonlyArray<Partial<Errors.FieldFault>>
    return Errors.invalid(
      faults.map(({ loc = [], msg }) => ({ loc: loc.filter((part, index) => !isPlace(part, index)), msg: `${msg}` }))
    )
  }
  if (detail === undefined) return badReply(url, `status ${status}`)
  const {
    error_code,
    message = "The server refused.",
    ...details
  } = Predicate.isRecord(detail) ? detail : { message: detail }
  const Failure = Errors.trackerErrors[errorOfStatus[status as keyof typeof errorOfStatus] ?? "Refused"]
  const worded = codeOfWording.find(([wording]) => wording.test(`${message}`))?.[1]
  const code = String(error_code ?? codeOfStatus[status] ?? worded ?? "refused")
  return new Failure({
    code,
    message: String(message),
    details,
    hint: status === 401 ? Errors.notLoggedIn().hint : undefined
  })
}

const queryString = (query: Query) => {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values].flat().flatMap((value) => (value === undefined ? [] : [[name, String(value)]]))
  )
  return pairs.length === 0 ? "" : `?${new URLSearchParams(pairs)}`
}

/** The original's REST API. Its replies are taken on trust here; what an operation returns is checked afterwards. */
export const makeApi = (client: HttpClient, url: string, session: Session) => {
  const send = <A>(method: Outgoing["method"], target: string, query: Query = {}, body?: unknown): Reply<A> =>
    Effect.flatMap(
      exchange(client, url, {
        method,
        path: target + queryString(query),
        credential: session.credential,
        headers: { "x-chaotic-interactive": session.interactive ? "1" : "0" },
        body
      }),
      (answer): Reply<A> => {
        if (answer.status >= 300) return errorFrom(url, answer)
        return answer.body === undefined ? badReply(url, "the reply is not JSON") : Effect.succeed(answer.body as A)
      }
    )

  const all = <A>(target: string, query?: Query) =>
    Effect.filterOrFail(
      send<ReadonlyArray<A>>("GET", target, { limit: everything, ...query }),
      (items) => Array.isArray(items),
      () => badReply(url, "a list was expected")
    )

  let caller: User | undefined

  return {
    session,
    get: <A>(target: string, query?: Query) => send<A>("GET", target, query),
    post: <A>(target: string, body?: unknown, query?: Query) => send<A>("POST", target, query, body),
    patch: <A>(target: string, body: unknown) => send<A>("PATCH", target, {}, body),
    delete: <A = null>(target: string) => send<A>("DELETE", target),
    all,
    /** Asks for one more than the limit, to learn whether the list goes on. */
    page: <A>(target: string, { skip, limit = everything }: { skip?: number; limit?: number }, query?: Query) =>
      Effect.map(
        all<A>(target, { ...query, skip, limit: limit + 1 }),
        (items): Page<A> => ({ items: items.slice(0, limit), more: items.length > limit })
      ),
    me: Effect.suspend(() =>
      caller
        ? Effect.succeed(caller)
        : Effect.tap(send<User>("GET", "/auth/me"), (user) => {
            caller = user
          })
    )
  }
}

export type Api = ReturnType<typeof makeApi>

const maxPage = 200

/** A page of any size from a list that the original gives out 200 items at a time. */
export const pageInSteps = Effect.fnUntraced(function* <A>(
  api: Api,
  target: string,
  { skip = 0, limit = everything }: { readonly skip?: number; readonly limit?: number },
  query: Query
) {
  const items: Array<A> = []
  for (let isFull = true; isFull && items.length <= limit; ) {
    const step = yield* api.all<A>(target, { ...query, skip: skip + items.length, limit: maxPage })
    items.push(...step)
    isFull = step.length === maxPage
  }
  return { items: items.slice(0, limit), more: items.length > limit }
})

export const needsOurServer = (feature: string) =>
  new Errors.Refused({
    code: "unsupported",
    message: `${feature} needs a workgate server or a local store, and this is the original's server.`,
    hint: "Start one with: chaotic serve"
  })

/** For the later calls of an operation, whose earlier ones cannot be taken back: says what was already done. */
export const after =
  (done: string, details?: Readonly<Record<string, unknown>>) =>
  <A>(rest: Reply<A>): Reply<A> =>
    Effect.mapError(
      rest,
      (error) =>
        new Errors.trackerErrors[error._tag]({
          code: error.code,
          message: `${done}, but the rest failed: ${error.message}`,
          hint: error.hint,
          details: { ...error.details, ...details, partly_done: done }
        })
    )
