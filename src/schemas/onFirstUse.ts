import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"

/**
 * Runs an effect once, to its end, for whoever asks first, and gives everyone its result. `Effect.cached` would also
 * hand on the first caller's interruption, among its fiber refs.
 */
export const onFirstUse = Effect.fnUntraced(function* <A, E>(effect: Effect.Effect<A, E>) {
  const result = yield* Deferred.make<A, E>()
  const start = yield* Effect.once(Effect.intoDeferred(effect, result))
  return Effect.zipRight(Effect.uninterruptible(start), Deferred.await(result))
})
