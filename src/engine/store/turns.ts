import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as FiberId from "effect/FiberId"

/**
 * Runs at most so many effects at once, and the rest in the order they came. Effect's semaphore wakes every waiter at
 * each release, so a thousand waiters woken by one event cost it a million steps and a gigabyte.
 */
export const makeTurns = (atOnce: number) => {
  let free = atOnce
  const queue = new Set<Deferred.Deferred<void>>()
  const passOn = Effect.sync(() => {
    const [next] = queue
    if (next && queue.delete(next)) Deferred.unsafeDone(next, Exit.void)
    else free++
  })
  return <A, E>(effect: Effect.Effect<A, E>) =>
    Effect.uninterruptibleMask((restore) => {
      if (free > 0) {
        free--
        return Effect.ensuring(restore(effect), passOn)
      }
      const turn = Deferred.unsafeMake<void>(FiberId.none)
      queue.add(turn)
      const leave = Effect.suspend(() => (queue.delete(turn) ? Effect.void : passOn))
      return Effect.ensuring(restore(Effect.zipRight(Deferred.await(turn), effect)), leave)
    })
}
