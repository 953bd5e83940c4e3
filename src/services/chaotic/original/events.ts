import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { invalid } from "../../../schemas/chaotic/errors.js"
import {
  blankEvent,
  type Event,
  type EventScope,
  type EventTarget,
  withEnumCase
} from "../../../schemas/chaotic/events.js"
import { paged, timestamp } from "../../../schemas/chaotic/fields.js"
import type { Team } from "../../../schemas/chaotic/teams.js"
import { type Adapters, type Api, everything, path } from "./api.js"
import * as lookups from "./lookups.js"

// The original has only a newest-first feed, so a cursor is a time on the server's own clock with the ids already
// seen since then. No local clock is involved, and a server that lags loses nothing.
const Cursor = Schema.parseJson(
  Schema.Struct({ floor: Schema.Number, seen: Schema.Array(Schema.String), polls: Schema.Number })
)
type Cursor = typeof Cursor.Type

/** An event is stamped before it is committed, so one can appear after others that are this much newer. */
const commitLagMillis = 30_000
const pollMillis = 1000
const pollsPerExistenceCheck = 3

const timeOf = (event: Event) => Date.parse(event.created_at)

/** `skip` cannot reach far into the feed, but a larger `limit` can. */
const feed = (api: Api, { team_id, project_id }: EventScope, limit: number) =>
  api.all<Event>("/issues/activities", { team_id, project_id, skip: 0, limit })

/** Every event back to a floor that depends on the newest one, newest first. */
const feedBackTo = Effect.fnUntraced(function* (api: Api, scope: EventScope, floorOf: (newest: number) => number) {
  for (let limit = 50; ; limit *= 8) {
    const events = yield* feed(api, scope, limit)
    const floor = floorOf(events[0] ? timeOf(events[0]) : 0)
    const recent = events.filter((event) => timeOf(event) >= floor)
    if (recent.length < limit) return recent
  }
})

const cursorAfter = (recent: ReadonlyArray<Event>, previous: Omit<Cursor, "seen">) => {
  const floor = Math.max(previous.floor, recent[0] ? timeOf(recent[0]) - commitLagMillis : 0)
  const seen = recent.filter((event) => timeOf(event) >= floor).map(({ id }) => id)
  return JSON.stringify({ floor, seen, polls: previous.polls + 1 } satisfies Cursor)
}

const resolveTarget = Effect.fnUntraced(function* (api: Api, { kind, name }: EventTarget) {
  if (kind === "team") {
    const team = yield* api.get<Team>(path`/teams/${yield* lookups.teamId(api, name)}`)
    return { scope: { team_id: team.id }, label: team.name }
  }
  if (kind !== "issue") {
    const { team_id, id, key } = yield* lookups.project(api, name)
    return { scope: { team_id, project_id: id }, label: key }
  }
  const { id, project_id, identifier } = yield* lookups.issue(api, name ?? "")
  return {
    scope: { team_id: yield* lookups.teamIdOfProject(api, project_id), project_id, issue_id: id },
    label: identifier
  }
})

/** Deleting an issue leaves no trace in the original's feed, so the event is made here. */
const deletion = (api: Api, issue_id: string) =>
  Effect.as(lookups.issue(api, issue_id), []).pipe(
    Effect.catchTag("NotFound", () =>
      Effect.map(Clock.currentTimeMillis, (now) => [
        { ...blankEvent, id: issue_id, activity_type: "deleted", created_at: timestamp(now), issue_id }
      ])
    )
  )

export const events: Adapters<"events"> = {
  list: Effect.fnUntraced(function* (api, { team, project, issue, ...paging }) {
    const kind = issue ? "issue" : project ? "project" : undefined
    const scope: EventScope = kind
      ? (yield* resolveTarget(api, { kind, name: issue ?? project })).scope
      : { team_id: yield* lookups.teamId(api, team) }
    const limit = (paging.skip ?? 0) + (paging.limit ?? everything) + 1
    const found = yield* scope.issue_id
      ? api.all<Event>(path`/issues/${scope.issue_id}/activities`, { limit })
      : feed(api, scope, limit)
    return paged(
      found.map((event) => ({ ...blankEvent, ...event })),
      paging
    )
  }),

  open: Effect.fnUntraced(function* (api, input) {
    const target = yield* resolveTarget(api, input)
    const recent = yield* feedBackTo(api, target.scope, (newest) => newest - commitLagMillis)
    return { ...target, cursor: cursorAfter(recent, { floor: 0, polls: 0 }), caller_id: (yield* api.me).id }
  }),

  next: Effect.fnUntraced(function* (api, { scope, wait_ms, ...input }) {
    const cursor = yield* Effect.mapError(Schema.decode(Cursor)(input.cursor), () =>
      invalid([{ loc: ["cursor"], msg: "is not a cursor of this tracker" }])
    )
    yield* Effect.sleep(Math.min(wait_ms, pollMillis))
    const recent = yield* feedBackTo(api, scope, () => cursor.floor)
    const seen = new Set(cursor.seen)
    const fresh = recent.filter((event) => !seen.has(event.id) && event.issue_id === (scope.issue_id ?? event.issue_id))
    const isCheckDue = fresh.length === 0 && (wait_ms === 0 || cursor.polls % pollsPerExistenceCheck === 0)
    const events =
      scope.issue_id && isCheckDue
        ? yield* deletion(api, scope.issue_id)
        : fresh.reverse().map((event) => withEnumCase({ ...blankEvent, ...event }, "toLowerCase"))
    return { events, cursor: cursorAfter(recent, cursor), more: false }
  })
}
