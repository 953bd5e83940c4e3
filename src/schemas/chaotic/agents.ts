import * as Schema from "effect/Schema"
import { NewApiKey } from "./accounts.js"
import { clearable, Name, NullableString, optional, pageOf, Ref, Text } from "./fields.js"
import { read, write } from "./operation.js"

const agentFields = () => ({
  id: Schema.String,
  name: Schema.String,
  avatar_url: NullableString,
  agent_team_id: Schema.String,
  agent_project_id: NullableString,
  created_at: Schema.String
})

export const Agent = Schema.suspend(() =>
  Schema.Struct({
    ...agentFields(),
    is_active: Schema.Boolean,
    parent_user_id: Schema.String,
    parent_user_name: NullableString,
    updated_at: Schema.String
  })
)
export type Agent = typeof Agent.Type

const target = () => ({ agent: Ref })

export const operations = {
  list: read(
    () => ({ team: optional(Ref) }),
    () => pageOf(Agent)
  ),
  get: read(target, () => Agent),
  /** Naming a project, or setting `project_only` for the current one, confines the agent to it. */
  create: write(
    () => ({
      name: Name,
      avatar_url: clearable(Text),
      team: optional(Ref),
      project: optional(Ref),
      project_only: optional(Schema.Boolean)
    }),
    () => Schema.Struct({ ...agentFields(), api_key: Schema.String, api_key_id: Schema.String }),
    { returnsSecret: true }
  ),
  update: write(
    () => ({ ...target(), name: optional(Name), avatar_url: clearable(Text) }),
    () => Agent
  ),
  delete: write(target, () => Agent),
  createKey: write(target, () => NewApiKey, { returnsSecret: true })
}
