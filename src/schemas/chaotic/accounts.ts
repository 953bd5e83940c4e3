import * as Schema from "effect/Schema"
import { clearable, Key, matching, Name, NullableString, optional, pageOf, paging, Ref, Text, Time } from "./fields.js"
import { read, steps, write } from "./operation.js"
import { Project } from "./projects.js"
import { Team } from "./teams.js"

export const User = Schema.suspend(() =>
  Schema.Struct({
    id: Schema.String,
    email: Schema.String,
    name: Schema.String,
    avatar_url: NullableString,
    is_active: Schema.Boolean,
    is_agent: Schema.Boolean,
    parent_user_name: NullableString,
    created_at: Schema.String,
    updated_at: Schema.String
  })
)
export type User = typeof User.Type

export const ApiKey = Schema.suspend(() =>
  Schema.Struct({
    id: Schema.String,
    name: Schema.String,
    key_prefix: Schema.String,
    created_at: Schema.String,
    last_used_at: NullableString,
    expires_at: NullableString,
    is_active: Schema.Boolean
  })
)
export type ApiKey = typeof ApiKey.Type

/** The only reply that ever holds the key itself. */
export const NewApiKey = Schema.suspend(() =>
  Schema.Struct({
    id: Schema.String,
    name: Schema.String,
    key: Schema.String,
    key_prefix: Schema.String,
    created_at: Schema.String,
    expires_at: NullableString
  })
)
export type NewApiKey = typeof NewApiKey.Type

/** Decoding lower-cases the domain; the part before it keeps its case. */
export const Email = Schema.suspend(() =>
  Schema.transform(
    matching(
      /^(?!.*\.(?:local|localhost|test|invalid)$)[^\s@]{1,64}@(?=.{3,253}$)[^\s@.]+(?:\.[^\s@.]+)+$/i,
      "an e-mail address outside the reserved domains"
    ),
    Schema.String,
    { decode: (email) => email.replace(/@.*/, (domain) => domain.toLowerCase()), encode: (email) => email }
  )
)

export const Password = Schema.suspend(() => matching(/^.{8,1024}$/su, "8 to 1024 characters long"))

export const operations = {
  /** Makes whatever a local store still lacks of an owner, a team and this project. */
  setUp: steps(
    () => ({ owner: Name, name: Name, key: optional(Key), folder: optional(Schema.String) }),
    () => Schema.Struct({ team: Team, project: Project, created: Schema.Boolean })
  ),
  /** Where signup is closed, it takes the token of an `invitation` to that address, which stays to be accepted. */
  signUp: steps(
    () => ({ email: Email, password: Password, name: Name, invitation: optional(Ref) }),
    () => User,
    { isPublic: true }
  ),
  logIn: steps(
    () => ({ email: Email, password: Text }),
    () => Schema.Struct({ access_token: Schema.String, token_type: Schema.String }),
    { returnsSecret: true, isPublic: true }
  ),
  /** Ends the account's logins, but not its keys. `user` and a new `email` are for whoever holds the store. */
  setPassword: steps(
    () => ({ password: Password, current_password: optional(Text), email: optional(Email), user: optional(Email) }),
    () => User
  ),
  me: read(
    () => ({}),
    () => User
  ),
  get: read(
    () => ({ user: Ref }),
    () => User
  ),
  update: write(
    () => ({ name: optional(Name), avatar_url: clearable(Text) }),
    () => User
  ),
  delete: write(
    () => ({}),
    () => User
  ),
  keys: read(paging, () => pageOf(ApiKey)),
  createKey: write(
    () => ({ name: Name, expires_at: clearable(Time) }),
    () => NewApiKey,
    { returnsSecret: true }
  ),
  revokeKey: write(
    () => ({ key: Ref }),
    () => ApiKey
  )
}
