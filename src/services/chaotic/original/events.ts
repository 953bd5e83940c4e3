import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import {
  badCursor,
  blankEvent,
  type Event,
  type EventScope,
  type EventTarget,
  partOfProject,
  withEnumCase
} from "../../../schemas/chaotic/events.js"
import { normalTime, paged, timestamp } from "../../../schemas/chaotic/fields.js"
import type { Team } from "../../../schemas/chaotic/teams.js"
import { type Adapters, type Api, everything, needsOurServer, path } from "./api.js"
import { narrowToGates, ritualScope, sprintScope } from "./gateEvents.js"
import * as lookups from "./lookups.js"

// The original has only a newest-first feed, so a cursor is a time on the server's own clock with the ids already
// seen since then. No local clock is involved, and a server that lags loses nothing.
const Cursor = Schema.parseJson(
  Schema.Struct({ after: Schema.String, floor: Schema.Number, seen: Schema.Array(Schema.String), polls: Schema.Number })
)
type Cursor = typeof Cursor.Type

/** An event is stamped before it is committed, so one can appear after others that are this much newer. */
const commitLagMillis = 30_000
const pollMillis = 1000
const pollsPerExistenceCheck = 3

const timeOf = (event: Event) => Date.parse(event.created_at)

/** The cursor that an event carries: its time and id, so that text order is the order of events. */
const withCursor = (event: Event): Event => ({
  ...blankEvent,
  ...event,
  cursor: `${normalTime(event.created_at)}_${event.id}`
})

const oldestFirst = (events: ReadonlyArray<Event>) =>
  events.map(withCursor).sort((a, b) => (a.cursor < b.cursor ? -1 : 1))

const beforeAll = "0"

const readCursor = (text: string) => {
  const floor = text === beforeAll ? 0 : Date.parse(/^(.+Z)_/.exec(text)?.[1] ?? "")
  return Number.isNaN(floor)
    ? Effect.mapError(Schema.decode(Cursor)(text), badCursor)
    : Effect.succeed<Cursor>({ after: text, floor, seen: [], polls: 1 })
}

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
  return JSON.stringify({ after: previous.after, floor, seen, polls: previous.polls + 1 } satisfies Cursor)
}

const resolveTarget = Effect.fnUntraced(function* (api: Api, { kind, name, issue }: EventTarget) {
  if (kind === "sprint") return yield* sprintScope(api, name)
  if (kind === "ritual") return yield* ritualScope(api, name ?? "", issue)
  if (kind === "team") {
    const team = yield* api.get<Team>(path`/teams/${yield* lookups.teamId(api, name)}`)
    return { scope: { team_id: team.id }, label: team.name }
  }
  if (kind === "doc") {
    const { team_id, id, title } = yield* lookups.document(api, name ?? "")
    return { scope: { team_id, document_id: id }, label: title }
  }
  if (kind === "docs") {
    return { scope: { team_id: yield* lookups.teamId(api), only: "document" as const }, label: "the team's documents" }
  }
  if (kind !== "issue") {
    const { team_id, id, key } = yield* lookups.project(api, name)
    return { scope: { team_id, project_id: id, only: partOfProject[kind] }, label: key }
  }
  const { id, project_id, identifier } = yield* lookups.issue(api, name ?? "")
  return {
    scope: { team_id: yield* lookups.teamIdOfProject(api, project_id), project_id, issue_id: id },
    label: identifier
  }
})

/** The original's feed keeps no trace of which issue, document or project was deleted, so the event is made here. */
const deletion = (api: Api, { issue_id, document_id, project_id = "" }: EventScope) => {
  const [activity_type, id, collection] = issue_id
    ? ["deleted", issue_id, "issues"]
    : document_id
      ? ["doc_deleted", document_id, "documents"]
      : ["project_deleted", project_id, "projects"]
  const ids = { id, issue_id: issue_id ?? null, document_id: document_id ?? null }
  return Effect.as(api.get(path`/${collection}/${id}`), []).pipe(
    Effect.catchTag("NotFound", () =>
      Effect.map(Clock.currentTimeMillis, (now) => [
        withCursor({ ...blankEvent, ...ids, activity_type, created_at: timestamp(now) })
      ])
    )
  )
}

const isIn = ({ issue_id, document_id, only }: EventScope, event: Event) =>
  event.issue_id === (issue_id ?? event.issue_id) &&
  event.document_id === (document_id ?? event.document_id) &&
  (only === "ritual"
    ? /^(ritual|intent)_/.test(event.activity_type)
    : only === undefined || (only === "document") === event.activity_type.startsWith("doc_"))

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
    // An issue's own list does not say whose it is.
    const subject = scope.issue_id && (yield* lookups.issue(api, scope.issue_id))
    const named = subject && { issue_id: subject.id, issue_identifier: subject.identifier, issue_title: subject.title }
    return paged(
      found.map((event) => withCursor({ ...event, ...named })),
      paging
    )
  }),

  open: Effect.fnUntraced(function* (api, input) {
    if (input.status?.length || input.label?.length || input.assignee || input.author || input.sprint) {
      return yield* needsOurServer("Filtering a wait by anything but its type")
    }
    const neverLogged = ["labeled", "unlabeled", "rejected", "ran", ...(input.kind === "issues" ? ["deleted"] : [])]
    if (input.types?.length && input.types.every((type) => neverLogged.includes(type) || type.startsWith("sprint_"))) {
      return yield* needsOurServer(`Waiting for --type ${input.types.join(",")}`)
    }
    const target = yield* resolveTarget(api, input)
    const newest = input.since === undefined ? yield* feedBackTo(api, target.scope, (newest) => newest) : []
    const cursor = input.since ?? oldestFirst(newest).at(-1)?.cursor ?? beforeAll
    yield* readCursor(cursor)
    return { ...target, cursor, caller_id: (yield* api.me).id }
  }),

  next: Effect.fnUntraced(function* (api, { scope, wait_ms, ...input }) {
    const cursor = yield* readCursor(input.cursor)
    yield* Effect.sleep(Math.min(wait_ms, pollMillis))
    const recent = yield* feedBackTo(api, scope, () => cursor.floor).pipe(
      Effect.catchTag("NotFound", () => Effect.succeed(undefined))
    )
    // The feed of a deleted project is gone with it.
    if (recent === undefined) return { events: yield* deletion(api, scope), cursor: input.cursor, more: false }
    const seen = new Set(cursor.seen)
    const fresh = oldestFirst(recent).filter(
      (event) => event.cursor > cursor.after && !seen.has(event.id) && isIn(scope, event)
    )
    const isCheckDue = fresh.length === 0 && (wait_ms === 0 || cursor.polls % pollsPerExistenceCheck === 0)
    const events =
      (scope.issue_id ?? scope.document_id) && isCheckDue
        ? yield* deletion(api, scope)
        : fresh.map((event) => withEnumCase(event, "toLowerCase"))
    const narrowed = yield* narrowToGates(api, scope, events)
    return { events: narrowed.map(withCursor), cursor: cursorAfter(recent, cursor), more: false }
  })
}
