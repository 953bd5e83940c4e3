import * as Schema from "effect/Schema"
import { type SelectionMode, selectionModes } from "./enums.js"
import { NullableString, oneOf, optional, pageOf, paging, Ref, shortText } from "./fields.js"
import { read, write } from "./operation.js"

export const RitualGroup = Schema.suspend(() =>
  Schema.Struct({
    id: Schema.String,
    project_id: Schema.String,
    name: Schema.String,
    selection_mode: oneOf<SelectionMode>(),
    last_selected_ritual_id: NullableString,
    created_at: Schema.String
  })
)
export type RitualGroup = typeof RitualGroup.Type

const target = () => ({ project: optional(Ref), group: Ref })
const mode = () => ({ selection_mode: optional(Schema.Literal(...selectionModes)) })

export const operations = {
  list: read(
    () => ({ project: optional(Ref), ...paging() }),
    () => pageOf(RitualGroup)
  ),
  get: read(target, () => RitualGroup),
  create: write(
    () => ({ project: optional(Ref), name: shortText(100), ...mode() }),
    () => RitualGroup
  ),
  update: write(
    () => ({ ...target(), name: optional(shortText(100)), ...mode() }),
    () => RitualGroup
  ),
  /** Its members then apply each on its own. */
  delete: write(target, () => RitualGroup)
}
