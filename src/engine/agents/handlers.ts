import type { Fragment } from "@effect/sql/Statement"
import * as Effect from "effect/Effect"
import type { Agent } from "../../schemas/chaotic/agents.js"
import { Forbidden } from "../../schemas/chaotic/errors.js"
import { paged } from "../../schemas/chaotic/fields.js"
import { pickAgent } from "../../schemas/chaotic/names.js"
import { noteAccessChange, requireAccount, requireAdmin, requireTeam } from "../access.js"
import { addAgent } from "../accounts/users.js"
import { unassignOpenWork } from "../issues/expiry.js"
import { resolveProject } from "../projects/projects.js"
import { update } from "../rows.js"
import type { Handlers, Tx } from "../Tx.js"
import { resolveTeamId } from "../teams/teams.js"

const mintKeyFor = Effect.fnUntraced(function* (
  tx: Tx,
  { id, name, parent_user_id }: Pick<Agent, "id" | "name" | "parent_user_id">
) {
  const { mintKey } = yield* Effect.promise(() => import("../accounts/keys.js"))
  return yield* mintKey(tx, { user_id: parent_user_id, agent_user_id: id }, `Agent: ${name}`)
})

/** A row for each team that an agent works in. */
const agentsWhere = ({ sql }: Tx, condition: Fragment) =>
  Effect.map(
    sql<Omit<Agent, "is_active">>`
      select u.id, u.name, u.avatar_url, u.parent_user_id, p.name as parent_user_name, m.team_id as agent_team_id,
        u.agent_project_id, u.created_at, u.updated_at
      from members m join users u on u.parent_user_id = m.user_id join users p on p.id = m.user_id
      where u.is_active = 1 and coalesce(u.agent_team_id, m.team_id) = m.team_id and ${condition}
      order by u.created_at desc, u.id`,
    (rows) => rows.map((row): Agent => ({ ...row, is_active: true }))
  )

const agentsOf = (tx: Tx, teamId: string) => agentsWhere(tx, tx.sql`m.team_id = ${teamId}`)

const resolveAgent = Effect.fnUntraced(function* (tx: Tx, ref: string) {
  const inEachTeam = yield* agentsWhere(tx, tx.sql`u.id = ${ref}`)
  const agent =
    inEachTeam.find(({ agent_team_id }) => agent_team_id === tx.session.team) ??
    inEachTeam.find(({ agent_team_id }) => tx.caller.roles.has(agent_team_id)) ??
    inEachTeam[0] ??
    (yield* pickAgent(yield* agentsOf(tx, yield* resolveTeamId(tx)), ref))
  yield* requireTeam(tx, agent.agent_team_id)
  return agent
})

/** An admin's say over another's agent stops at their own team, so it cannot cover one that also works elsewhere. */
const resolveOwnAgent = Effect.fnUntraced(function* (tx: Tx, ref: string, action: string) {
  const agent = yield* resolveAgent(tx, ref)
  if (agent.parent_user_id !== tx.caller.personId) {
    for (const { agent_team_id } of yield* agentsWhere(tx, tx.sql`u.id = ${agent.id}`)) {
      yield* requireAdmin(tx, agent_team_id, `${action} someone else's agent`)
    }
  }
  return agent
})

export const handlers: Handlers<"agents"> = {
  list: Effect.fnUntraced(function* (tx, { team }) {
    return paged(yield* agentsOf(tx, yield* resolveTeamId(tx, team)), {})
  }),

  get: (tx, { agent }) => resolveAgent(tx, agent),

  create: Effect.fnUntraced(function* (tx, { name, avatar_url = null, ...input }) {
    const project = input.project || input.project_only ? yield* resolveProject(tx, input.project) : undefined
    const agent_team_id = project?.team_id ?? (yield* resolveTeamId(tx, input.team))
    const parent_user_id = yield* requireAccount(tx, "make agents")
    const id = yield* addAgent(tx, { name, avatar_url, parent_user_id, agent_team_id, agent_project_id: project?.id })
    const key = yield* mintKeyFor(tx, { id, name, parent_user_id })
    const agent_project_id = project?.id ?? null
    return {
      id,
      name,
      avatar_url,
      agent_team_id,
      agent_project_id,
      api_key: key.key,
      api_key_id: key.id,
      created_at: tx.now
    }
  }),

  update: Effect.fnUntraced(function* (tx, { agent: ref, ...changes }) {
    const { id } = yield* resolveOwnAgent(tx, ref, "change")
    yield* update(tx, "users", id, { ...changes, updated_at: tx.now })
    return yield* resolveAgent(tx, id)
  }),

  delete: Effect.fnUntraced(function* (tx, input) {
    const agent = yield* resolveOwnAgent(tx, input.agent, "delete")
    yield* unassignOpenWork(tx, tx.sql`assignee_id = ${agent.id}`)
    yield* tx.sql`delete from api_keys where agent_user_id = ${agent.id}`
    yield* update(tx, "users", agent.id, { is_active: false, agent_handle: null, updated_at: tx.now })
    yield* noteAccessChange(tx)
    return { ...agent, is_active: false }
  }),

  createKey: Effect.fnUntraced(function* (tx, input) {
    const agent = yield* resolveOwnAgent(tx, input.agent, "add a key to")
    const isUnbound = (yield* tx.sql`select 1 from users where id = ${agent.id} and agent_team_id is null`).length > 0
    if (isUnbound && agent.parent_user_id !== tx.caller.personId) {
      return yield* new Forbidden({
        code: "forbidden",
        message: `Only ${agent.parent_user_name} can add a key to ${agent.name}, which follows them into any team that they join.`,
        hint: "Make an agent for this team instead: chaotic agent create NAME"
      })
    }
    return yield* mintKeyFor(tx, agent)
  })
}
