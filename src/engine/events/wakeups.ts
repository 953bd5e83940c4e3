import * as Clock from "effect/Clock"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type * as Scope from "effect/Scope"
import type { EventScope } from "../../schemas/chaotic/events.js"
import { readSetting, theOnly } from "../rows.js"
import type { Store } from "../store/Store.js"
import type { Db, Steps } from "../Tx.js"

export interface Wakeups {
  /** Signs a waiter up while the scope lasts. The inner effect ends once an event in its scope has been committed since. */
  readonly register: (scope: EventScope | "any commit") => Effect.Effect<Effect.Effect<void>, never, Scope.Scope>
}

type Place = Readonly<Record<string, string | null | undefined>>

/** Stands behind the store's change signal, which a network file system or a dropped connection can lose. */
const slowPollMillis = 2000

export const latestCursor = ({ sql }: Db) =>
  Effect.map(theOnly(sql<{ seq: number }>`select coalesce(max(seq), 0) as seq from events`), ({ seq }) => seq)

/**
 * One fiber follows the log for all of a process's waiters, and wakes only those that an event concerns. It also
 * wakes when the next lease ends, since opening a transaction is what releases it.
 */
export const startWakeups = Effect.fnUntraced(function* (store: Store, asNobody: Steps["asNobody"]) {
  const waiters = new Set<{
    readonly ids: ReadonlyArray<readonly [string, unknown]> | "any commit"
    readonly woken: Deferred.Deferred<void>
  }>()
  const changed = yield* Effect.makeLatch()
  let seen = yield* Effect.orElseSucceed(asNobody("read", latestCursor), () => undefined)

  const lastAccessChange = (db: Db) => readSetting(db, "access_change")
  let seenAccessChange = yield* Effect.orElseSucceed(asNobody("read", lastAccessChange), () => undefined)

  const look = Effect.fnUntraced(function* (db: Db) {
    const latest = yield* latestCursor(db)
    const places =
      latest === seen || waiters.size === 0
        ? []
        : yield* db.sql<Place>`
            select distinct team_id, project_id, sprint_id, issue_id, document_id, activity_type
            from events where seq > ${seen ?? latest - 1}`
    const [lease] = yield* db.sql<{ ends: string }>`
      select lease_expires_at as ends from issues where lease_expires_at is not null order by lease_expires_at limit 1`
    return {
      latest,
      places,
      accessChange: yield* lastAccessChange(db),
      leaseEnds: lease ? Date.parse(lease.ends) : Infinity
    }
  })

  const follow = Effect.gen(function* () {
    yield* changed.close
    const { latest, places, accessChange, leaseEnds } = yield* asNobody("read", look)
    seen = latest
    // These are rare, and end waits whose scope they do not name.
    const wakesAll =
      accessChange !== seenAccessChange || places.some(({ activity_type }) => activity_type === "project_deleted")
    seenAccessChange = accessChange
    for (const { ids, woken } of waiters) {
      if (wakesAll || ids === "any commit" || places.some((place) => ids.every(([column, id]) => place[column] === id)))
        Deferred.unsafeDone(woken, Exit.void)
    }
    return leaseEnds - (yield* Clock.currentTimeMillis)
  }).pipe(
    // Waiters meet the same failure, and report it, when they next look for themselves.
    Effect.orElseSucceed(() => slowPollMillis),
    Effect.flatMap((untilLeaseEnds) =>
      Effect.timeoutOption(changed.await, Math.max(1, Math.min(untilLeaseEnds, slowPollMillis)))
    )
  )

  yield* store.watch(() => changed.unsafeOpen())
  yield* Effect.forkScoped(Effect.interruptible(Effect.forever(follow)))

  const wakeups: Wakeups = {
    register: (scope) =>
      Effect.acquireRelease(
        Effect.tap(
          Effect.map(Deferred.make<void>(), (woken) => ({
            ids:
              scope === "any commit"
                ? scope
                : Object.entries(scope).filter(([column, id]) => column.endsWith("_id") && id !== undefined),
            woken
          })),
          (waiter) => void waiters.add(waiter)
        ),
        (waiter) => Effect.sync(() => waiters.delete(waiter))
      ).pipe(Effect.map(({ woken }) => Deferred.await(woken)))
  }
  return wakeups
})
