import * as Schema from "effect/Schema"
import { estimateScales, unestimatedHandlings } from "./enums.js"
import {
  clearable,
  expecting,
  Key,
  Name,
  NullableNumber,
  NullableString,
  oneOf,
  optional,
  pageOf,
  paging,
  Ref,
  Text,
  whole
} from "./fields.js"
import { read, write } from "./operation.js"

export const Project = Schema.suspend(() =>
  Schema.Struct({
    id: Schema.String,
    team_id: Schema.String,
    name: Schema.String,
    key: Schema.String,
    description: NullableString,
    color: Schema.String,
    icon: NullableString,
    lead_id: NullableString,
    /** The last number given to an issue. */
    issue_count: Schema.Number,
    estimate_scale: oneOf<(typeof estimateScales)[number]>(),
    unestimated_handling: oneOf<(typeof unestimatedHandlings)[number]>(),
    default_sprint_budget: NullableNumber,
    human_rituals_required: Schema.Boolean,
    require_estimate_on_claim: Schema.Boolean,
    created_at: Schema.String,
    updated_at: Schema.String
  })
)
export type Project = typeof Project.Type

const settings = () => ({
  description: clearable(Text),
  color: optional(Name),
  icon: clearable(Text),
  lead_id: clearable(Ref),
  estimate_scale: optional(Schema.Literal(...estimateScales)),
  unestimated_handling: optional(Schema.Literal(...unestimatedHandlings)),
  default_sprint_budget: clearable(whole(1)),
  human_rituals_required: optional(Schema.Boolean),
  require_estimate_on_claim: optional(Schema.Boolean)
})

/** Here and everywhere, a missing `project` means the current one. */
const target = () => ({ project: optional(Ref) })

export const newProjectFields = () => ({ team: optional(Ref), name: Name, key: Key, ...settings() })

export const operations = {
  list: read(
    () => ({ team: optional(Ref), ...paging() }),
    () => pageOf(Project)
  ),
  get: read(target, () => Project),
  create: write(newProjectFields, () => Project),
  update: write(
    () => ({ ...target(), name: optional(Name), ...settings(), ...expecting() }),
    () => Project
  ),
  delete: write(
    () => ({ project: Ref }),
    () => Project
  )
}
