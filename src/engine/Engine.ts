import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as Scope from "effect/Scope"
import { type ByResource, lookUp, operationNamed } from "../schemas/chaotic/contract.js"
import type { TrackerError } from "../schemas/chaotic/errors.js"
import { timestamp } from "../schemas/chaotic/fields.js"
import { decodeInput } from "../schemas/chaotic/operation.js"
import type { CallOptions, LocalSession } from "../schemas/chaotic/session.js"
import type { StoreLocation } from "../schemas/chaotic/storeLocation.js"
import { onFirstUse } from "../schemas/onFirstUse.js"
import { identify } from "./accounts/identify.js"
import { handlers } from "./handlers.js"
import { releaseExpiredLeases } from "./issues/expiry.js"
import { openStore } from "./store/open.js"
import type { Db, EngineSettings, Steps, Tx, Work } from "./Tx.js"

export interface EngineOptions extends Partial<EngineSettings> {
  /** Make the store if there is none. */
  readonly create?: boolean
}

// The contract ties each name to its own input and output; a name that is only known at run time cannot show that.
const anyHandlers = handlers as ByResource<
  (context: Tx | Steps, input: unknown) => Effect.Effect<unknown, TrackerError>
>

/** The tracker's rules over one store. Every interface reaches them through `call`. */
export const openEngine = Effect.fnUntraced(function* (location: StoreLocation, options: EngineOptions = {}) {
  const store = yield* openStore(location, { create: options.create ?? false })
  const scope = yield* Effect.scope
  const { sql, dialect } = store.driver
  const settings = {
    openSignup: options.openSignup ?? false,
    defaultLeaseSeconds: options.defaultLeaseSeconds ?? 7200,
    intentTtlSeconds: options.intentTtlSeconds ?? 900,
    tokenSeconds: options.tokenSeconds ?? 7 * 86_400
  }

  const asNobody: Steps["asNobody"] = <A>(kind: "read" | "write", body: (db: Db) => Work<A>) => {
    const attempt = (canWrite: boolean) =>
      Effect.flatMap(Clock.currentTimeMillis, (nowMillis) => {
        const db = { sql, dialect, settings, canWrite, nowMillis, now: timestamp(nowMillis) }
        return Effect.flatMap(releaseExpiredLeases(db), () => body(db))
      })
    const asWrite = () => Effect.catchTag(store.write(attempt(true)), "NeedsWrite", Effect.die)
    return kind === "write"
      ? asWrite()
      : Effect.catchTags(store.read(attempt(false)), { NeedsWrite: asWrite, RefusedOnRecord: Effect.die })
  }

  const wakeups = yield* onFirstUse(
    Effect.promise(() => import("./events/wakeups.js")).pipe(
      Effect.flatMap(({ startWakeups }) => startWakeups(store, asNobody)),
      Scope.extend(scope)
    )
  )

  const isImportedKey = Effect.fnUntraced(function* ({ credential }: LocalSession) {
    const key = credential && Redacted.value(credential)
    if (!key?.startsWith("ck_")) return false
    return yield* (yield* Effect.promise(() => import("./accounts/adopt.js"))).adoptImportedKey(asNobody, key)
  })

  const stepsFor = (session: LocalSession): Steps => ({
    session,
    wakeups,
    asNobody,
    asCaller: (kind, body) => {
      const attempt = asNobody(kind, (db) =>
        Effect.flatMap(identify(db, session), (caller) => body({ ...db, caller, session }))
      )
      return Effect.catchTag(attempt, "Unauthenticated", (refusal) =>
        Effect.flatMap(isImportedKey(session), (isKnownNow) => (isKnownNow ? attempt : Effect.fail(refusal)))
      )
    }
  })

  const call = Effect.fnUntraced(function* (session: LocalSession, name: string, raw: unknown, call?: CallOptions) {
    const operation = yield* operationNamed(name)
    const handler = yield* Effect.orDie(Effect.flatMap(lookUp(anyHandlers, name), Effect.fromNullable))
    const steps = stepsFor(session)
    const decoded = decodeInput(operation, raw)
    if (operation.kind === "steps") {
      const input = decoded._tag === "Left" && !operation.isPublic ? steps.asCaller("read", () => decoded) : decoded
      return yield* handler(steps, yield* input)
    }

    const key = operation.kind === "write" && !operation.returnsSecret ? call?.idempotencyKey : undefined
    const replies = key === undefined ? undefined : yield* Effect.promise(() => import("./replies.js"))
    // A stranger is told so before being told what is wrong with their input.
    return yield* steps.asCaller(operation.kind, (tx) =>
      Effect.flatMap(decoded, (input) =>
        replies && key ? replies.onlyOnce(tx, key, [name, input], handler(tx, input)) : handler(tx, input)
      )
    )
  })

  return { call, stepsFor, store }
})

export type Engine = Effect.Effect.Success<ReturnType<typeof openEngine>>
