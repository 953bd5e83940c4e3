import * as Effect from "effect/Effect"
import { grantableRoles } from "../../schemas/chaotic/enums.js"
import type { Invitation } from "../../schemas/chaotic/invitations.js"
import { invitationTokenOf } from "../../schemas/chaotic/pages.js"
import type { Member } from "../../schemas/chaotic/teams.js"
import { table } from "../../schemas/view.js"
import { call } from "../../services/chaotic/Tracker.js"
import { confirm } from "../../services/Input.js"
import { command } from "../kernel/Command.js"
import { Arg, Flag } from "../kernel/Param.js"
import { done, listing, secretView, when } from "./shared.js"

const user = Arg.text("user", "The member's name, e-mail address or id, or me")

const members = command({
  summary: "List the team's members",
  example: "chaotic team members",
  run: () => call("teams.members", {}),
  ...listing<Member>("No members.", (all) =>
    table(all, {
      "NAME~": (member) => member.user_name,
      EMAIL: (member) => member.user_email,
      ROLE: (member) => member.role,
      ID: (member) => member.user_id
    })
  )
})

const role = command({
  summary: "Change a member's role",
  example: "chaotic team role bo@example.com admin",
  params: { user, role: Arg.choice("role", "Their new role", grantableRoles) },
  run: (input) => call("members.setRole", input),
  text: (member) => done("Changed", `the role of ${member.user_name} to ${member.role}`)
})

const removeMember = command({
  summary: "Remove a member and their agents from the team, and free their open issues",
  example: "chaotic team remove-member bo@example.com --yes",
  params: { user },
  run: (input) => Effect.zipRight(confirm(`Remove ${input.user} from the team?`), call("members.remove", input)),
  text: ({ user_name }) => done("Removed", `${user_name} from the team`)
})

const invite = command({
  summary: "Invite someone to the team",
  example: "chaotic team invite bo@example.com --role admin",
  params: {
    email: Arg.text("email", "Their e-mail address").prompted(),
    role: Flag.choice("--role", "The role that they get", grantableRoles).default("member")
  },
  run: (input) => call("invitations.create", input),
  text: ({ email, role, expires_at, token }) => {
    const invited = done("Invited", `${email} as ${role}, until ${when(expires_at)}`)
    const steps =
      "They sign up with that address and this token (chaotic auth signup --invitation), or with an account, run:"
    return token === undefined ? invited : secretView([invited, steps], `chaotic team accept-invite ${token}`)
  }
})

const invitations = command({
  summary: "List the invitations that have not been accepted",
  example: "chaotic team invitations",
  run: () => call("invitations.list", {}),
  ...listing<Invitation>("No open invitations.", (all) =>
    table(all, {
      EMAIL: (invitation) => invitation.email,
      ROLE: (invitation) => invitation.role,
      EXPIRES: (invitation) => when(invitation.expires_at),
      ID: (invitation) => invitation.id
    })
  )
})

const cancelInvite = command({
  summary: "Withdraw an invitation",
  example: "chaotic team cancel-invite INVITATION_ID",
  params: { invitation: Arg.text("invitation_id", "Its id, as team invitations prints it") },
  run: (input) => call("invitations.cancel", input),
  text: ({ id }) => done("Withdrew", `the invitation ${id}`)
})

const acceptInvite = command({
  summary: "Join a team that invited you",
  example: "chaotic team accept-invite TOKEN",
  params: { token: Arg.textOrStdin("token", "The invitation's token, or its link") },
  run: ({ token }) => call("invitations.accept", { token: invitationTokenOf(token) }),
  text: ({ role, team_id }) => [done("Joined", `the team as ${role}`), `Next: chaotic team use ${team_id}`]
})

export const memberCommands = {
  members,
  role,
  "remove-member": removeMember,
  invite,
  invitations,
  "cancel-invite": cancelInvite,
  "accept-invite": acceptInvite
}
