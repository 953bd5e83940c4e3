import { Mail } from "lucide-preact"
import { grantableRoles } from "../../schemas/chaotic/enums.js"
import { invitationPath } from "../../schemas/chaotic/pages.js"
import { useRead, useWrite } from "../tracker/queries.js"
import { ConfirmButton } from "../ui/Dialog.js"
import type { Entries } from "../ui/Form.js"
import { Input, Select } from "../ui/fields.js"
import { useAttempt } from "../ui/Notices.js"
import { Empty } from "../ui/states.js"
import { day } from "../ui/Time.js"
import { Who } from "../ui/Who.js"
import { label } from "../ui/words.js"
import { MintButton } from "./MintButton.js"
import { Roster } from "./Roster.js"

const grantable = (role: string) => grantableRoles.find((known) => known === role)

export const Members = () => {
  const write = useWrite()
  const attempt = useAttempt()
  const invite = async ({ text }: Entries) => {
    const { token = "" } = await write("invitations.create", {
      email: text("email").trim(),
      role: grantable(text("role"))
    })
    return location.origin + invitationPath(token)
  }
  return (
    <>
      <Roster title="Members" from={useRead("teams.members", {})}>
        {({ user_id: user, user_name, user_email, role }) => (
          <>
            <div class="row">
              <Who name={user_name} />
              <span class="quiet">{user_email}</span>
            </div>
            {grantable(role) ? (
              <div class="row">
                <Select
                  label={`Role of ${user_name}`}
                  isBare
                  options={grantableRoles}
                  value={role}
                  choose={(role) => attempt(write("members.setRole", { user, role: grantable(role) ?? "member" }))}
                />
                <ConfirmButton verb="Remove" what={user_name ?? user} run={() => write("members.remove", { user })}>
                  They and their agents lose access, and their unfinished issues are freed.
                </ConfirmButton>
              </div>
            ) : (
              <span class="tag">{label(role)}</span>
            )}
          </>
        )}
      </Roster>
      <Roster
        title="Invitations"
        from={useRead("invitations.list", {})}
        empty={<Empty icon={Mail} title="No open invitations" />}
        actions={
          <MintButton title="Invite someone" secret="The link to send them" mint={invite}>
            <Input label="E-mail address" name="email" inputMode="email" required autofocus />
            <Select label="Role" name="role" options={grantableRoles} />
          </MintButton>
        }
      >
        {({ id, email, role, expires_at }) => (
          <>
            <div>
              <bdi class="strong">{email}</bdi>
              <p class="quiet">
                {label(role)} · valid until {day(expires_at)}
              </p>
            </div>
            <ConfirmButton
              verb="Withdraw"
              what={`the invitation of ${email}`}
              run={() => write("invitations.cancel", { invitation: id })}
            >
              Its link stops working.
            </ConfirmButton>
          </>
        )}
      </Roster>
    </>
  )
}
