import * as Schema from "effect/Schema"
import type { Role } from "./enums.js"
import { clearable, Key, Name, NullableString, oneOf, optional, pageOf, paging, Ref, Text } from "./fields.js"
import { read, write } from "./operation.js"

export const Team = Schema.suspend(() =>
  Schema.Struct({
    id: Schema.String,
    name: Schema.String,
    key: Schema.String,
    description: NullableString,
    logo_url: NullableString,
    created_at: Schema.String,
    updated_at: Schema.String
  })
)
export type Team = typeof Team.Type

export const Member = Schema.suspend(() =>
  Schema.Struct({
    id: Schema.String,
    user_id: Schema.String,
    team_id: Schema.String,
    role: oneOf<Role>(),
    joined_at: Schema.String,
    user_name: NullableString,
    user_email: NullableString
  })
)
export type Member = typeof Member.Type

/** Here and everywhere, a missing `team` means the current one. */
const target = () => ({ team: optional(Ref) })

export const operations = {
  list: read(
    () => ({}),
    () => pageOf(Team)
  ),
  get: read(target, () => Team),
  create: write(
    () => ({ name: Name, key: Key, description: clearable(Text) }),
    () => Team
  ),
  update: write(
    () => ({ ...target(), name: optional(Name), description: clearable(Text), logo_url: clearable(Text) }),
    () => Team
  ),
  delete: write(
    () => ({ team: Ref }),
    () => Team
  ),
  members: read(
    () => ({ ...target(), ...paging() }),
    () => pageOf(Member)
  )
}
