import * as Effect from "effect/Effect"
import { Forbidden, NotFound, Refused } from "../schemas/chaotic/errors.js"
import { uuid } from "../schemas/uuid.js"
import { among, writeSetting } from "./rows.js"
import type { Db, Tx } from "./Tx.js"

const allow = (isAllowed: boolean, message: string, hint?: string, code = "forbidden") =>
  isAllowed ? Effect.void : Effect.fail(new Forbidden({ code, message, hint }))

export const canReach = ({ caller }: Tx, teamId: string, projectId?: string | null) =>
  caller.roles.has(teamId) && (!projectId || (caller.onlyProjectId ?? projectId) === projectId)

export const requireTeam = (tx: Tx, teamId: string) =>
  allow(canReach(tx, teamId), "You are not in that team.", "See: chaotic team list")

export const requireProject = (tx: Tx, teamId: string, projectId: string) =>
  allow(canReach(tx, teamId, projectId), "You have no access to that project.", "See: chaotic project list")

/** The SQL form of `canReach`, for rows of one team or of all the caller's. Rows of no project belong to the team. */
export const withinReach = (tx: Tx, table: string, teamId?: string) => {
  const { sql, caller } = tx
  const inTeam = teamId
    ? sql`${sql.literal(table)}.team_id = ${teamId}`
    : among(tx, `${table}.team_id`, caller.roles.keys())
  const project = sql.literal(`${table}.project_id`)
  return caller.onlyProjectId ? sql`${inTeam} and (${project} = ${caller.onlyProjectId} or ${project} is null)` : inTeam
}

export const isAdmin = ({ caller }: Tx, teamId: string) => ["owner", "admin"].includes(caller.roles.get(teamId) ?? "")

/** `action` completes "Only an admin of the team can …". */
export const requireAdmin = (tx: Tx, teamId: string, action: string) =>
  allow(isAdmin(tx, teamId), `Only an admin of the team can ${action}.`, "Ask one: chaotic team members")

export const requireOwner = ({ caller }: Tx, teamId: string, action: string) =>
  allow(caller.roles.get(teamId) === "owner", `Only the team's owner can ${action}.`)

export const requireAuthor = (
  { caller }: Tx,
  { author_id, author_name }: { readonly author_id: string; readonly author_name: string | null },
  action: string
) => allow(author_id === caller.id || author_id === caller.personId, `Only its author, ${author_name}, can ${action}.`)

/** Succeeds with the person whose account the action belongs to. */
export const requireAccount = ({ caller }: Tx, action: string) =>
  caller.personId === undefined
    ? Effect.fail(new Forbidden({ code: "forbidden", message: `An agent cannot ${action}.`, hint: "Ask a person to." }))
    : Effect.succeed(caller.personId)

/** For lifting a gate, which no agent may do, whatever other rights it has. */
export const requirePerson = ({ caller }: Tx, action: string) =>
  allow(
    !caller.isAgent,
    `Only a person can ${action}, and you are acting as the agent ${caller.name}.`,
    "Ask a person to run this at a terminal. A script needs a person's key in CHAOTIC_API_KEY.",
    "person_required"
  )

/** Something that a request refers to, but does not address, is a bad request when it is missing. */
export const asReference = <A, E extends { readonly _tag: string }>(lookup: Effect.Effect<A, E>) =>
  Effect.mapError(lookup, (error) =>
    error instanceof NotFound ? new Refused({ code: error.code, message: error.message, hint: error.hint }) : error
  )

/** Follows whatever takes access away, so that every open wait and stream, in any process, is checked again at once. */
export const noteAccessChange = (db: Db) => writeSetting(db, "access_change", uuid())
