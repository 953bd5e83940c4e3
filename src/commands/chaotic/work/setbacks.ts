const firstRestMillis = 15 * 60_000
const longestPauseMillis = 5 * 60_000

/** Keeps workers from spinning: on one issue that keeps failing, or through every issue with a command that is broken. */
export const makeSetbacks = () => {
  const issues = new Map<string, { readonly failures: number; readonly restsUntil: number }>()
  let failuresInARow = 0
  const failuresOf = (id: string) => issues.get(id)?.failures ?? 0
  return {
    /** From here on, since another slot could take the issue in the moment after its release. */
    start: (id: string) => void issues.set(id, { failures: failuresOf(id), restsUntil: Infinity }),
    end: (id: string, isFinished: boolean, now: number) => {
      failuresInARow = isFinished ? 0 : failuresInARow + 1
      if (isFinished) issues.delete(id)
      else issues.set(id, { failures: failuresOf(id) + 1, restsUntil: now + firstRestMillis * 2 ** failuresOf(id) })
    },
    resting: (now: number) => [...issues].flatMap(([id, { restsUntil }]) => (restsUntil > now ? [id] : [])),
    pauseMillis: () => (failuresInARow < 3 ? 0 : Math.min(1000 * 2 ** (failuresInARow - 3), longestPauseMillis))
  }
}
