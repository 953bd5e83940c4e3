import { levensteinDistance } from "@effect/cli/AutoCorrect"
import * as CliConfig from "@effect/cli/CliConfig"

/** Names the candidate that a mistyped word most likely meant, if any is close. */
export const didYouMean = (word: string, candidates: ReadonlyArray<string>): string | undefined => {
  const typed = word.slice(0, 40).toLowerCase()
  const letters = typed.replace(/^-+/, "")
  const [closest] = candidates
    .map((candidate) => {
      const isCutShort = letters.length >= 3 && candidate.replace(/^-+/, "").startsWith(letters)
      return { candidate, distance: isCutShort ? 1 : levensteinDistance(typed, candidate, CliConfig.defaultConfig) }
    })
    .filter(({ distance }) => distance <= 2 && distance < letters.length)
    .sort((a, b) => a.distance - b.distance)
  return closest && `Did you mean ${closest.candidate}?`
}
