import * as Effect from "effect/Effect"
import { Forbidden, NotFound, notFound, Refused } from "../../schemas/chaotic/errors.js"
import { timestamp } from "../../schemas/chaotic/fields.js"
import type { Invitation } from "../../schemas/chaotic/invitations.js"
import { fold } from "../../schemas/chaotic/names.js"
import { uuid } from "../../schemas/uuid.js"
import { requireAccount, requireAdmin } from "../access.js"
import { randomSecret, sha256 } from "../accounts/secrets.js"
import { findUser } from "../accounts/users.js"
import { membersOf } from "../members/members.js"
import { insert, page, theOnly, update } from "../rows.js"
import type { Db, Handlers, Tx } from "../Tx.js"
import { resolveTeamId } from "../teams/teams.js"

const lifetimeMillis = 7 * 86_400_000

const selectPending = ({ sql }: Db) =>
  sql`select id, team_id, email, role, status, created_at, expires_at from invitations where status = 'pending'`

const administeredTeamId = (tx: Tx, team: string | undefined, action: string) =>
  Effect.tap(resolveTeamId(tx, team), (id) => requireAdmin(tx, id, action))

const requireOutsider = Effect.fnUntraced(function* (db: Db, teamId: string, email: string) {
  if ((yield* membersOf(db, teamId)).some(({ user_email }) => user_email === email)) {
    return yield* new Refused({ code: "already_exists", message: `${email} is already a member of the team.` })
  }
})

export const handlers: Handlers<"invitations"> = {
  list: Effect.fnUntraced(function* (tx, input) {
    const teamId = yield* administeredTeamId(tx, input.team, "see its invitations")
    return yield* page<Invitation>(
      tx,
      tx.sql`${selectPending(tx)} and team_id = ${teamId} order by created_at, email`,
      input
    )
  }),

  create: Effect.fnUntraced(function* (tx, { team, email, role = "member" }) {
    const team_id = yield* administeredTeamId(tx, team, "invite people")
    yield* requireOutsider(tx, team_id, email)
    yield* tx.sql`delete from invitations where team_id = ${team_id} and lower(email) = lower(${email}) and status = 'pending'`
    const expires_at = timestamp(tx.nowMillis + lifetimeMillis)
    const invitation = { id: uuid(), team_id, email, role, status: "pending", created_at: tx.now, expires_at }
    // Hex, since a token that starts with a dash would be taken for a flag.
    const token = randomSecret("hex")
    yield* insert(tx, "invitations", { ...invitation, token_hash: sha256(token), invited_by_id: tx.caller.personId })
    return { ...invitation, token }
  }),

  cancel: Effect.fnUntraced(function* (tx, { team, invitation: id }) {
    const teamId = yield* administeredTeamId(tx, team, "cancel invitations")
    const deleted = yield* tx.sql`delete from invitations where id = ${id} and team_id = ${teamId} returning id`
    if (deleted.length === 0) return yield* notFound("invitation", id, "See: chaotic team invitations")
    return { deleted: true, id }
  }),

  accept: Effect.fnUntraced(function* (tx, { token }) {
    const user = yield* theOnly(findUser(tx, yield* requireAccount(tx, "join a team")))
    const [invitation] = yield* tx.sql<Invitation>`${selectPending(tx)} and token_hash = ${sha256(token.trim())}`
    const hint = `Ask an admin to run: chaotic team invite ${user.email}`
    if (!invitation) {
      const message = "That invitation is unknown, withdrawn or already used."
      return yield* new NotFound({ code: "not_found", message, hint })
    }
    if (fold(invitation.email) !== fold(user.email)) {
      return yield* new Forbidden({ code: "forbidden", message: "That invitation is for another address.", hint })
    }
    if (invitation.expires_at <= tx.now) {
      return yield* new Refused({ code: "invitation_expired", message: "That invitation has expired.", hint })
    }
    const { team_id, role } = invitation
    yield* requireOutsider(tx, team_id, user.email)
    const member = { id: uuid(), user_id: user.id, team_id, role, joined_at: tx.now }
    yield* insert(tx, "members", member)
    yield* update(tx, "invitations", invitation.id, { status: "accepted" })
    return { ...member, user_name: user.name, user_email: user.email }
  })
}
