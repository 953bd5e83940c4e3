import * as Effect from "effect/Effect"
import { formatDuration } from "../../schemas/duration.js"
import { UsageError } from "../../schemas/usage.js"

const reportEverySeconds = 3
const deadlineSeconds = 3600

export const unreachable = (address: string, reason: string) =>
  new UsageError({
    code: "link_unreachable",
    message: `Cannot fetch ${address}: ${reason}.`,
    hint: "A link must be a public https address that needs no login."
  })

/** Reports a long fetch's progress every few seconds, and gives up on one that stalls or takes an hour. */
export const watched = <A, E, R>(
  fetch: Effect.Effect<A, E, R>,
  options: {
    readonly address: string
    readonly stallSeconds: number
    /** `moved` is any count that grows while the fetch is alive. */
    readonly progress: () => { readonly moved: number; readonly text: string }
    readonly report: (line: string) => Effect.Effect<void>
  }
) => {
  const { address, stallSeconds, progress, report } = options
  const watchdog = Effect.gen(function* () {
    let last = { moved: 0, at: 0 }
    for (let at = reportEverySeconds; at <= deadlineSeconds; at += reportEverySeconds) {
      yield* Effect.sleep(reportEverySeconds * 1000)
      const { moved, text } = progress()
      if (moved !== last.moved) {
        last = { moved, at }
        yield* report(`Fetching ${address}: ${text}`)
      } else if (at - last.at >= stallSeconds) {
        return yield* unreachable(address, `nothing arrived for ${formatDuration(stallSeconds)}`)
      }
    }
    return yield* unreachable(address, `it took over ${formatDuration(deadlineSeconds)}`)
  })
  return Effect.raceFirst(fetch, watchdog)
}
