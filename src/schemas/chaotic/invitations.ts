import * as Schema from "effect/Schema"
import { Email } from "./accounts.js"
import { grantableRoles, type Role } from "./enums.js"
import { oneOf, optional, pageOf, paging, Ref } from "./fields.js"
import { read, write } from "./operation.js"
import { Member } from "./teams.js"

const invitationFields = () => ({
  id: Schema.String,
  team_id: Schema.String,
  email: Schema.String,
  role: oneOf<Role>(),
  status: oneOf<"pending" | "accepted">(),
  created_at: Schema.String,
  expires_at: Schema.String
})

export const Invitation = Schema.suspend(() => Schema.Struct(invitationFields()))
export type Invitation = typeof Invitation.Type

export const operations = {
  /** Those not yet accepted, the expired included. */
  list: read(
    () => ({ team: optional(Ref), ...paging() }),
    () => pageOf(Invitation)
  ),
  /** Replaces any earlier invitation of that address. The original's server only ever mails the token. */
  create: write(
    () => ({ team: optional(Ref), email: Email, role: optional(Schema.Literal(...grantableRoles)) }),
    () => Schema.Struct({ ...invitationFields(), token: optional(Schema.String) }),
    { returnsSecret: true }
  ),
  cancel: write(
    () => ({ team: optional(Ref), invitation: Ref }),
    () => Schema.Struct({ deleted: Schema.Boolean, id: Schema.String })
  ),
  accept: write(
    () => ({ token: Ref }),
    () => Member
  )
}
