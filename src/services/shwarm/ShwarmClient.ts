import * as FetchHttpClient from "@effect/platform/FetchHttpClient"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { identity } from "effect/Function"
import * as Layer from "effect/Layer"
import type { Reply } from "../../schemas/shwarm/Reply.js"
import { layerHttp } from "../Http.js"
import { Shwarm } from "./Shwarm.js"
import type { ShwarmOptions } from "./transport.js"

export interface ShwarmClientOptions extends Omit<ShwarmOptions, "sleep" | "onWarning"> {
  /** Sends requests in place of Node's HTTP client. */
  readonly fetch?: typeof globalThis.fetch
  readonly sleep?: (millis: number) => Promise<unknown>
  /** Warnings are dropped without it. */
  readonly onWarning?: (message: string) => void
}

type Calls = Shwarm["Type"]["calls"]
type Promised = { readonly [Name in keyof Calls]: (...args: Parameters<Calls[Name]>) => Promise<Reply> }

const overFetch = (fetch: typeof globalThis.fetch) =>
  Layer.provide(
    FetchHttpClient.layer,
    Layer.succeedContext(
      Context.make(FetchHttpClient.Fetch, fetch).pipe(Context.add(FetchHttpClient.RequestInit, { redirect: "manual" }))
    )
  )

const orThrow = <A, E>(result: Either.Either<A, E>) => Either.getOrThrowWith(result, identity)

/** Tells the type checker about the calls that the constructor adds. */
const WithCalls = class {} as new () => Promised

/** The `Shwarm` service for code that uses promises. A call rejects with the service's own error. */
export class ShwarmClient extends WithCalls {
  readonly server: string
  readonly #service: Shwarm["Type"]

  /** Throws `UsageError` for a bad server and `AuthError` for a malformed key. */
  constructor({ fetch, sleep, onWarning, ...options }: ShwarmClientOptions = {}) {
    super()
    const service = Shwarm.make({
      ...options,
      sleep: sleep && ((millis) => Effect.promise(async () => void (await sleep(millis)))),
      onWarning: (message) => Effect.sync(() => onWarning?.(message))
    }).pipe(Effect.provide(fetch ? overFetch(fetch) : layerHttp), Effect.either, Effect.runSync, orThrow)
    if (options.key !== undefined) orThrow(service.key)
    this.server = service.server
    this.#service = service
    for (const [name, call] of Object.entries<(...args: never) => ReturnType<Calls["request"]>>(service.calls)) {
      const run = (...args: never) =>
        Effect.suspend(() => call(...args))
          .pipe(Effect.withTracerEnabled(false), Effect.either, Effect.runPromise)
          .then(orThrow)
      Object.assign(this, { [name]: run })
    }
  }

  /** This client as the `Shwarm` service. */
  get layer() {
    return Layer.succeed(Shwarm, this.#service)
  }
}
