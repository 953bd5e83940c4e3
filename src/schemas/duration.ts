import * as Either from "effect/Either"

const unitSeconds = { d: 86_400, h: 3600, m: 60, s: 1 } as const
const maxSeconds = 36_500 * unitSeconds.d

/** Reads `90`, `30m` or `1h 30m` as seconds. Blank text means "not set". */
export const parseDuration = (text: string): Either.Either<number | undefined, string> => {
  const spelled = text.trim().toLowerCase()
  if (spelled === "") return Either.right(undefined)
  let seconds = 0
  const leftover = spelled.replace(
    /(\d+)\s*([dhms]?)\s*/gy,
    (_, count: string, unit: keyof typeof unitSeconds | "") => {
      seconds += Number(count) * unitSeconds[unit || "s"]
      return ""
    }
  )
  if (leftover !== "") return Either.left("a duration such as 90s, 30m, 1h30m or 2d")
  if (seconds === 0) return Either.left("a duration above zero")
  return seconds > maxSeconds ? Either.left("a duration of at most 100 years") : Either.right(seconds)
}

/** The two largest units of a length of time, such as `1h30m`. */
export const formatDuration = (seconds: number): string => {
  let left = Math.max(0, Math.round(seconds))
  const parts = Object.entries(unitSeconds).flatMap(([unit, size]) => {
    const count = Math.floor(left / size)
    left %= size
    return count > 0 ? [`${count}${unit}`] : []
  })
  return parts.slice(0, 2).join("") || "0s"
}
