import * as Effect from "effect/Effect"
import * as Random from "effect/Random"

const words = `login session token cache query index request response timeout retry worker queue schema migration deploy
rollback button dialog layout export import webhook billing invoice account profile search filter upload thumbnail
fails crashes hangs leaks returns ignores duplicates drops renders loads when after before while because without
empty stale slow missing invalid nested concurrent expired partial large the a of in on for with and is not`.split(
  /\s+/
)

const labelNames = ["bug", "backend", "frontend", "infra", "security", "docs", "perf", "ux"]

const epicEvery = 50

/** The first so many are nobody's, so that a benchmark can claim them. */
const unassigned = 500

/** A word that only the issue of this number holds, for selective searches. */
export const rareWord = (number) => `ref${(number * 2_654_435_761).toString(36)}`

/**
 * Issues as a busy project has them: about 60 words each, two in five closed, one in five blocked by an earlier one,
 * one in three in an epic, and most with labels and comments. BENCH_SEED gives other data, which nothing was tuned to.
 */
export function* sampleIssues(count, seed = process.env.BENCH_SEED ?? "workgate") {
  const generator = Random.make(seed)
  let state = Effect.runSync(generator.nextIntBetween(1, 2 ** 31 - 1))
  const below = (bound) => {
    state = (state * 48_271) % (2 ** 31 - 1)
    return state % bound
  }
  const pick = (items) => items[below(items.length)]
  const prose = (length) => Array.from({ length }, () => pick(words)).join(" ")
  for (let number = 1; number <= count; number++) {
    const epic = number - (number % epicEvery)
    yield {
      number,
      title: prose(4 + below(6)),
      description: `${prose(10 + below(80))}\n\nSeen in ${rareWord(number)}.`,
      status: pick(["backlog", "backlog", "todo", "todo", "todo", "in_review", "done", "done", "done", "canceled"]),
      priority: pick(["no_priority", "low", "medium", "medium", "high", "urgent"]),
      issue_type: number === epic ? "epic" : pick(["task", "task", "bug", "feature", "chore"]),
      parent: epic > 0 && number > epic && below(3) === 0 ? epic : undefined,
      assignee: number > unassigned && below(3) === 0 ? `person-${below(20)}` : undefined,
      labels: [...new Set(Array.from({ length: below(3) }, () => pick(labelNames)))],
      blocker: number > 1 && below(5) === 0 ? 1 + below(number - 1) : undefined,
      comments: Array.from({ length: below(4) }, () => prose(5 + below(30)))
    }
  }
}
