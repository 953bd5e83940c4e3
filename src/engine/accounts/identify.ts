import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import type { Role } from "../../schemas/chaotic/enums.js"
import { Forbidden, invalid, NotConfigured, notLoggedIn, Unauthenticated } from "../../schemas/chaotic/errors.js"
import type { AgentChoice, LocalSession } from "../../schemas/chaotic/session.js"
import { theOnly } from "../rows.js"
import { type Caller, type Db, NeedsWrite } from "../Tx.js"
import { addAgent } from "./users.js"

interface UserRow {
  readonly id: string
  readonly name: string
  readonly is_active: number
  readonly is_agent: number
  readonly parent_user_id: string | null
  readonly agent_team_id: string | null
  readonly agent_project_id: string | null
  readonly agent_handle: string | null
}

const columns = "id, name, is_active, is_agent, parent_user_id, agent_team_id, agent_project_id, agent_handle"

const userWithId = ({ sql }: Db, id: string) => sql<UserRow>`select ${sql.literal(columns)} from users where id = ${id}`

const credentialHolder = Effect.fnUntraced(function* (db: Db, credential: string) {
  const id = credential.startsWith("ck_")
    ? yield* (yield* Effect.promise(() => import("./keys.js"))).keyHolder(db, credential)
    : yield* (yield* Effect.promise(() => import("./tokens.js"))).tokenHolder(db, credential)
  const [user] = id === undefined ? [] : yield* userWithId(db, id)
  if (user) return user
  return yield* new Unauthenticated({
    code: "unauthenticated",
    message: "The credential is not valid here: it is unknown, expired or revoked.",
    hint: "See which one is in use with chaotic status, then log in again or use another key."
  })
})

const storeOwner = Effect.fnUntraced(function* ({ sql }: Db) {
  const [owner] = yield* sql<UserRow>`
    select ${sql.literal(columns)} from users where id = (select value from settings where name = 'owner_id')`
  return (
    owner ?? (yield* new NotConfigured({ code: "no_owner", message: "The store is empty.", hint: "Run: chaotic init" }))
  )
})

/** The person's agent of that name or worktree, made now if they have none. */
const chosenAgent = Effect.fnUntraced(function* (db: Db, person: UserRow, choice: AgentChoice, teamId?: string) {
  const { sql } = db
  if (!/^[^\p{Cc}]{1,200}$/u.test(choice.name)) {
    return yield* invalid([{ loc: ["CHAOTIC_AGENT"], msg: "must be a name of 1 to 200 characters, on one line" }])
  }
  const handle = choice.worktree === undefined ? `name:${choice.name}` : `worktree:${choice.worktree}`
  const [byHandle] = yield* sql<UserRow>`
    select ${sql.literal(columns)} from users where parent_user_id = ${person.id} and agent_handle = ${handle}`
  if (byHandle) return byHandle

  const siblings = yield* sql<UserRow>`
    select ${sql.literal(columns)} from users where parent_user_id = ${person.id} and is_active = 1 order by created_at`
  const namesakes = siblings.filter(({ name, agent_handle }) => name === choice.name && agent_handle === null)
  const madeByHand = namesakes.find(({ agent_team_id }) => agent_team_id === (teamId ?? agent_team_id))
  if (madeByHand && choice.worktree === undefined) return madeByHand
  if (!db.canWrite) return yield* new NeedsWrite()

  // Worktrees in different places often share a folder name, and an assignee is picked by name.
  const taken = new Set([person, ...siblings].map(({ name }) => name))
  let name = choice.name
  for (let n = 2; choice.worktree !== undefined && taken.has(name); n++) name = `${choice.name}-${n}`
  return yield* theOnly(userWithId(db, yield* addAgent(db, { name, parent_user_id: person.id, agent_handle: handle })))
})

/** Works out who is calling and what is within their reach. */
export const identify = Effect.fnUntraced(function* (db: Db, session: LocalSession) {
  if (session.credential === undefined && !session.asOwner) return yield* notLoggedIn()
  const holder = yield* session.credential ? credentialHolder(db, Redacted.value(session.credential)) : storeOwner(db)
  if (holder.is_active !== 1) return yield* new Forbidden({ code: "inactive", message: "This account is inactive." })
  const user =
    session.agent && holder.is_agent !== 1 ? yield* chosenAgent(db, holder, session.agent, session.team) : holder

  // An agent's reach comes through its parent, so it ends when the parent leaves the team.
  const personId = user.parent_user_id ?? user.id
  const memberships = yield* db.sql<{ team_id: string; role: Role }>`
    select team_id, role from members where user_id = ${personId}`
  const isAgent = user.is_agent === 1
  const hasPersonsRights = !isAgent || (session.agentHasOwnerRights === true && session.credential === undefined)
  const reach = memberships.filter(({ team_id }) => team_id === (user.agent_team_id ?? team_id))

  return {
    id: user.id,
    name: user.name,
    isAgent,
    isInteractive: !isAgent && session.interactive === true,
    personId: hasPersonsRights ? personId : undefined,
    roles: new Map(reach.map(({ team_id, role }) => [team_id, hasPersonsRights ? role : "agent"])),
    onlyProjectId: user.agent_project_id ?? undefined
  } satisfies Caller
})
