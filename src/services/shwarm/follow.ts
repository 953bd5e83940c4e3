import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { parseList } from "structured-headers"
import { formatDuration } from "../../schemas/duration.js"
import type { ShwarmError } from "../../schemas/shwarm/errors.js"
import type { Reply } from "../../schemas/shwarm/Reply.js"
import { type Mention, Mentions, shaped } from "../../schemas/shwarm/replies.js"
import type { MentionsQuery } from "../../schemas/shwarm/requests.js"
import { Shwarm } from "./Shwarm.js"

/** The seconds until every allowance in the `RateLimit` header has something left. */
const secondsUntilAllowed = ({ headers }: Reply) => {
  const policies = Either.getOrElse(
    Either.try(() => parseList(headers.ratelimit ?? "")),
    () => []
  )
  return Math.max(0, ...policies.map(([, state]) => (state.get("r") === 0 && Number(state.get("t"))) || 0))
}

const isPassing = (error: ShwarmError) =>
  error._tag === "NetworkError" || (error._tag === "ApiError" && (error.status === 429 || error.status >= 500))

/** Hands each mention to `deliver` once, oldest first, until it answers false. Without `since`, it starts a page back. */
export const followMentions = Effect.fnUntraced(function* <E, R>(
  query: Omit<MentionsQuery, "before">,
  intervalSeconds: number,
  deliver: (mention: Mention) => Effect.Effect<boolean, E, R>
) {
  const shwarm = yield* Shwarm
  let since = query.since
  let wantsEveryPage = since !== undefined

  // A page is asked for until it comes, so that a backlog longer than the rate limit allows is still worked off.
  const page = Effect.fnUntraced(function* (before: string | undefined) {
    while (true) {
      const answer = yield* Effect.either(shwarm.mentions({ ...query, since, before }))
      if (Either.isRight(answer)) return yield* shaped(Mentions)(answer.right)
      const error = answer.left
      if (!isPassing(error)) return yield* error
      const seconds = Math.max(intervalSeconds, (error._tag === "ApiError" && error.retryAfter) || 0)
      yield* shwarm.warn(`${error.message} Trying again in ${formatDuration(seconds)}.`)
      yield* Effect.sleep(seconds * 1000)
    }
  })

  while (true) {
    let reply = yield* page(undefined)
    const found = [...reply.json.mentions]
    while (wantsEveryPage && reply.json.next && reply.json.mentions.length > 0) {
      yield* Effect.sleep(secondsUntilAllowed(reply) * 1000)
      reply = yield* page(reply.json.next)
      found.push(...reply.json.mentions)
    }
    for (const mention of found.toReversed()) if (!(yield* deliver(mention))) return
    since = found[0]?.id ?? since
    wantsEveryPage = true
    yield* Effect.sleep(Math.max(intervalSeconds, secondsUntilAllowed(reply)) * 1000)
  }
})
