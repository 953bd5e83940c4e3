import * as Effect from "effect/Effect"
import { invalid } from "../../schemas/chaotic/errors.js"
import { limit, route } from "./binding.js"

const inTeam = { names: { team: "team_id" }, inQuery: ["team"] } as const

const feed = {
  ...inTeam,
  ...limit(50),
  input: (input: Readonly<Record<string, unknown>>) =>
    Number(input.limit) > 200 || input.limit === 0
      ? invalid([{ loc: ["query", "limit"], msg: "must be a whole number from 1 to 200" }])
      : Effect.succeed(input)
}

export const inboxRoutes = [
  route("GET /issues/comments", "comments.recent", { ...feed, requires: ["team"] }),
  route("GET /inbox", "inbox.list", feed),
  route("GET /inbox/unread-count", "inbox.countUnread", inTeam),
  route("POST /inbox/mark-all-read", "inbox.markAllRead", inTeam),
  route("POST /inbox/:entry/read", "inbox.markRead"),
  route("POST /inbox/:entry/archive", "inbox.archive")
]
