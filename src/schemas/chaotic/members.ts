import * as Schema from "effect/Schema"
import { grantableRoles } from "./enums.js"
import { optional, Ref } from "./fields.js"
import { write } from "./operation.js"
import { Member } from "./teams.js"

/** `user` is `me`, a name, an e-mail address or an id. */
const target = () => ({ team: optional(Ref), user: Ref })

export const operations = {
  setRole: write(
    () => ({ ...target(), role: Schema.Literal(...grantableRoles) }),
    () => Member
  ),
  /** Also frees the open issues of the member and of their agents. */
  remove: write(target, () => Member)
}
