import * as Schema from "effect/Schema"
import { faultOfConditions } from "./conditions.js"
import { type ApprovalMode, approvalModes, type Trigger, triggers } from "./enums.js"
import {
  clearable,
  expecting,
  Message,
  matching,
  NullableNumber,
  NullableString,
  oneOf,
  optional,
  pageOf,
  paging,
  Ref,
  shortText,
  Text,
  whole
} from "./fields.js"
import { read, write } from "./operation.js"

const AnyConditions = Schema.suspend(() => Schema.Record({ key: Schema.String, value: Schema.Unknown }))

/** What every reply about a ritual has. */
export const ritualFields = () => ({
  id: Schema.String,
  name: Schema.String,
  prompt: Schema.String,
  trigger: oneOf<Trigger>(),
  approval_mode: oneOf<ApprovalMode>(),
  conditions: Schema.NullOr(AnyConditions),
  /** The shell command of a checked ritual. The original's server has none of these three. */
  run: optional(NullableString),
  container: optional(NullableString),
  /** How many others must also see the command pass, on the same commit. */
  runs: optional(Schema.Number)
})

export const Ritual = Schema.suspend(() =>
  Schema.Struct({
    ...ritualFields(),
    project_id: Schema.String,
    note_required: Schema.Boolean,
    group_id: NullableString,
    group_name: NullableString,
    weight: Schema.Number,
    percentage: NullableNumber,
    is_active: Schema.Boolean,
    created_at: Schema.String,
    updated_at: Schema.String
  })
)
export type Ritual = typeof Ritual.Type

export const RitualName = Schema.suspend(() =>
  matching(/^(?!-)[\w-]{1,100}(?<!-)$/, "1 to 100 letters, digits, _ or -, with no - at either end")
)

const between = (min: number, max: number) =>
  Schema.Number.pipe(Schema.filter((n) => (n >= min && n <= max) || `must be a number from ${min} to ${max}`))

/** Everything about a ritual but its name and prompt. */
export const ritualSettings = () => ({
  /** `every_sprint` by default, or `ticket_close` for a ritual with a command. */
  trigger: optional(Schema.Literal(...triggers)),
  approval_mode: optional(Schema.Literal(...approvalModes)),
  note_required: optional(Schema.Boolean),
  conditions: clearable(AnyConditions.pipe(Schema.filter(faultOfConditions))),
  /** A group's name or id. Empty text also means none. */
  group: clearable(Text),
  weight: optional(between(0, 1e9)),
  percentage: clearable(between(0, 100)),
  run: clearable(shortText(10_000)),
  container: clearable(matching(/^[a-z0-9][a-z0-9._/:@-]{0,499}$/i, "the name of a container image")),
  runs: optional(whole(0, 100))
})

/** A ritual is named by its name or id. */
const target = () => ({ project: optional(Ref), ritual: Ref })

export const operations = {
  /** Oldest first. */
  list: read(
    () => ({ project: optional(Ref), include_inactive: optional(Schema.Boolean), ...paging() }),
    () => pageOf(Ritual)
  ),
  get: read(
    () => ({ ...target(), include_inactive: optional(Schema.Boolean) }),
    () => Ritual
  ),
  create: write(
    () => ({ project: optional(Ref), name: RitualName, prompt: Message, ...ritualSettings() }),
    () => Ritual
  ),
  /** `is_active: true` restores a deleted ritual. */
  update: write(
    () => ({
      ...target(),
      name: optional(RitualName),
      prompt: optional(Message),
      ...ritualSettings(),
      is_active: optional(Schema.Boolean),
      ...expecting()
    }),
    () => Ritual
  ),
  /** Makes it inactive, and keeps its history. */
  delete: write(target, () => Ritual)
}
