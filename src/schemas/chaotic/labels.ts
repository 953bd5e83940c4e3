import * as Schema from "effect/Schema"
import { clearable, Name, NullableString, optional, pageOf, paging, Ref, shortText, Text } from "./fields.js"
import { read, write } from "./operation.js"

export const Label = Schema.suspend(() =>
  Schema.Struct({
    id: Schema.String,
    team_id: Schema.String,
    name: Schema.String,
    color: Schema.String,
    description: NullableString,
    created_at: Schema.String
  })
)
export type Label = typeof Label.Type

const target = () => ({ label: Ref })
const looks = () => ({ color: optional(Name), description: clearable(Text) })

export const operations = {
  list: read(
    () => ({ team: optional(Ref), ...paging() }),
    () => pageOf(Label)
  ),
  get: read(target, () => Label),
  /** A name that the team already has gives that label, unchanged. */
  create: write(
    () => ({ team: optional(Ref), name: shortText(100), ...looks() }),
    () => Label
  ),
  update: write(
    () => ({ ...target(), name: optional(shortText(100)), ...looks() }),
    () => Label
  ),
  delete: write(target, () => Label)
}
