import * as Effect from "effect/Effect"
import { Refused } from "../../schemas/chaotic/errors.js"
import { pickMember } from "../../schemas/chaotic/names.js"
import type { Member } from "../../schemas/chaotic/teams.js"
import { noteAccessChange, requireAdmin } from "../access.js"
import { unassignOpenWork } from "../issues/expiry.js"
import { update } from "../rows.js"
import type { Handlers, InputTo, Tx } from "../Tx.js"
import { resolveTeamId } from "../teams/teams.js"
import { membersOf } from "./members.js"

const resolveMember = Effect.fnUntraced(function* (tx: Tx, { team, user }: InputTo<"members", "remove">) {
  const members = yield* membersOf(tx, yield* resolveTeamId(tx, team))
  return yield* pickMember(members, user.toLowerCase() === "me" ? (tx.caller.personId ?? tx.caller.id) : user)
})

const spareOwner = ({ role, user_name }: Member, fate: string) =>
  role === "owner"
    ? Effect.fail(new Refused({ code: "is_owner", message: `${user_name} owns the team, and cannot ${fate}.` }))
    : Effect.void

/** Whoever made an invitation has seen its token, so it must not outlast their right to invite. */
const withdrawInvitationsBy = ({ sql }: Tx, { team_id, user_id }: Member) =>
  sql`delete from invitations where team_id = ${team_id} and invited_by_id = ${user_id} and status = 'pending'`

export const handlers: Handlers<"members"> = {
  setRole: Effect.fnUntraced(function* (tx, { role, ...input }) {
    const member = yield* resolveMember(tx, input)
    yield* requireAdmin(tx, member.team_id, "change roles")
    yield* spareOwner(member, "take another role")
    yield* update(tx, "members", member.id, { role })
    if (role === "member") yield* withdrawInvitationsBy(tx, member)
    return { ...member, role }
  }),

  remove: Effect.fnUntraced(function* (tx, input) {
    const { sql } = tx
    const member = yield* resolveMember(tx, input)
    const { team_id, user_id } = member
    if (user_id !== tx.caller.id) yield* requireAdmin(tx, team_id, "remove someone else")
    yield* spareOwner(member, "be removed")
    const withAgents = sql`(select id from users where id = ${user_id} or parent_user_id = ${user_id})`
    yield* unassignOpenWork(tx, sql`team_id = ${team_id} and assignee_id in ${withAgents}`)
    yield* sql`update projects set lead_id = null where team_id = ${team_id} and lead_id in ${withAgents}`
    yield* withdrawInvitationsBy(tx, member)
    yield* sql`delete from members where id = ${member.id}`
    yield* noteAccessChange(tx)
    return member
  })
}
