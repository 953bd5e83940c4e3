import type { Fragment } from "@effect/sql/Statement"
import * as Effect from "effect/Effect"
import { invalid } from "../../schemas/chaotic/errors.js"
import {
  badCursor,
  type Event,
  type EventFilter,
  type EventScope,
  type EventTarget,
  partOfProject,
  withEnumCase
} from "../../schemas/chaotic/events.js"
import { requireProject, requireTeam, withinReach } from "../access.js"
import { resolveIssue } from "../issues/lookup.js"
import { resolveProject } from "../projects/projects.js"
import { mapPage, page } from "../rows.js"
import { resolveSprint } from "../sprints/sprints.js"
import type { Handlers, Tx } from "../Tx.js"
import { loadTeam, resolveTeamId } from "../teams/teams.js"
import { filterConditions, resolveFilter } from "./filters.js"
import { ritualScope, scopeConditions } from "./scopes.js"
import { latestCursor } from "./wakeups.js"

const batchSize = 100

/** The scope's events that the caller may see, shown with each issue's present title while it has one. */
const eventsIn = (tx: Tx, scope: EventScope, rest: Fragment) => {
  const { sql } = tx
  return sql`
    select e.id, e.activity_type, e.created_at, e.user_id, u.name as user_name, u.email as user_email,
      e.issue_id, e.issue_identifier, coalesce(i.title, e.issue_title) as issue_title,
      e.document_id, e.document_title, e.document_icon, e.field_name, e.old_value, e.new_value, e.sprint_name, e.seq
    from events e left join users u on u.id = e.user_id left join issues i on i.id = e.issue_id
    where ${sql.and([...scopeConditions(tx, scope), withinReach(tx, "e", scope.team_id)])} ${rest}`
}

type EventRow = Omit<Event, "cursor"> & { readonly seq: number }

const present = ({ seq, ...event }: EventRow): Event => ({ ...event, cursor: String(seq) })

const resolveTarget = Effect.fnUntraced(function* (tx: Tx, { kind, name, issue }: EventTarget, team?: string) {
  if (kind === "issue") {
    if (name === undefined) return yield* invalid([{ loc: ["name"], msg: "Field required" }])
    const { team_id, project_id, id, identifier } = yield* resolveIssue(tx, name)
    return { scope: { team_id, project_id, issue_id: id }, label: identifier }
  }
  if (kind === "doc") {
    const { resolveDocument } = yield* Effect.promise(() => import("../documents/lookup.js"))
    const { team_id, id, identifier, title } = yield* resolveDocument(tx, name ?? "")
    return { scope: { team_id, document_id: id }, label: `${identifier} (${title})` }
  }
  if (kind === "docs") {
    return { scope: { team_id: yield* resolveTeamId(tx), only: "document" as const }, label: "the team's documents" }
  }
  if (kind === "ritual") return yield* ritualScope(tx, name ?? "", issue)
  if (kind === "sprint") {
    const { team_id, project_id, id, name: label } = yield* resolveSprint(tx, name)
    return { scope: { team_id, project_id, sprint_id: id }, label }
  }
  if (kind === "team") {
    const { id, name: label } = yield* loadTeam(tx, yield* resolveTeamId(tx, name))
    return { scope: { team_id: id }, label }
  }
  const { team_id, id, key } = yield* resolveProject(tx, name, team)
  return { scope: { team_id, project_id: id, only: partOfProject[kind] }, label: key }
})

/** A cursor from beyond the log's end belongs to another tracker, and waiting from it would skip events unseen. */
const readCursor = (cursor: string, latest: number) =>
  /^\d{1,15}$/.test(cursor) && Number(cursor) <= latest ? Effect.succeed(Number(cursor)) : Effect.fail(badCursor())

/** A project's deletion is logged once, and concerns every scope inside it. */
const projectDeletion = Effect.fnUntraced(function* (tx: Tx, { team_id, project_id }: EventScope, after: number) {
  if (!project_id || (yield* tx.sql`select 1 from projects where id = ${project_id}`).length > 0) return []
  const rest = tx.sql`and e.seq > ${after} and e.activity_type = 'project_deleted'`
  return yield* tx.sql<EventRow>`${eventsIn(tx, { team_id, project_id }, rest)}`
})

/** The original's feed has enum values in upper case, and nothing on a document but its name while it exists. */
const asInFeed = (event: Event): Event =>
  event.document_id === null
    ? withEnumCase(event, "toUpperCase")
    : {
        ...event,
        document_id: event.activity_type === "doc_deleted" ? null : event.document_id,
        field_name: null,
        new_value: null
      }

const eventsAfter = Effect.fnUntraced(function* (tx: Tx, scope: EventScope, cursor: string, filter?: EventFilter) {
  yield* scope.project_id ? requireProject(tx, scope.team_id, scope.project_id) : requireTeam(tx, scope.team_id)
  const latest = yield* latestCursor(tx)
  const after = yield* readCursor(cursor, latest)
  const conditions = [tx.sql`e.seq > ${after}`, ...filterConditions(tx, filter)]
  const query = eventsIn(tx, scope, tx.sql`and ${tx.sql.and(conditions)} order by e.seq`)
  const { items: found, more } = yield* page<EventRow>(tx, query, { limit: batchSize })
  const items = more ? found : [...found, ...(yield* projectDeletion(tx, scope, found.at(-1)?.seq ?? after))]
  return { events: items.map(present), cursor: String(more ? items.at(-1)?.seq : latest), more }
})

export const handlers: Handlers<"events"> = {
  list: Effect.fnUntraced(function* (tx, input) {
    const kind = input.issue ? "issue" : input.project ? "project" : "team"
    const { scope } = yield* resolveTarget(tx, { kind, name: input[kind] }, input.team)
    const rows = yield* page<EventRow>(tx, eventsIn(tx, scope, tx.sql`order by e.seq desc`), input)
    return mapPage(rows, (row) => asInFeed(present(row)))
  }),

  open: Effect.fnUntraced(function* (tx, target) {
    const found = yield* resolveTarget(tx, target)
    const latest = yield* latestCursor(tx)
    return {
      ...found,
      filter: yield* resolveFilter(tx, found.scope, target),
      cursor: String(target.since === undefined ? latest : yield* readCursor(target.since, latest)),
      caller_id: tx.caller.id
    }
  }),

  next: Effect.fnUntraced(function* (steps, { scope, filter, cursor, wait_ms }) {
    const look = steps.asCaller("read", (tx) => eventsAfter(tx, scope, cursor, filter))
    if (wait_ms === 0) return yield* look
    // Signing up comes before looking, so that no commit can fall between the two.
    // A sprint or a ritual also has events that do not carry its id.
    const { team_id, project_id, sprint_id, ritual_id } = scope
    const woken = yield* (yield* steps.wakeups).register((sprint_id ?? ritual_id) ? { team_id, project_id } : scope)
    const found = yield* look
    return found.events.length > 0 ? found : yield* Effect.zipRight(Effect.timeoutOption(woken, wait_ms), look)
  }, Effect.scoped)
}
