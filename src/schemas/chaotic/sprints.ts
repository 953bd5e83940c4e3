import * as Schema from "effect/Schema"
import { type SprintStatus, sprintStatuses } from "./enums.js"
import {
  clearable,
  expecting,
  Name,
  NullableNumber,
  NullableString,
  oneOf,
  optional,
  pageOf,
  paging,
  Ref,
  Text,
  Time,
  whole
} from "./fields.js"
import { read, write } from "./operation.js"

export const Sprint = Schema.suspend(() =>
  Schema.Struct({
    id: Schema.String,
    project_id: Schema.String,
    /** Such as APP-S24. The original's server leaves it out. */
    identifier: optional(Schema.String),
    name: Schema.String,
    description: NullableString,
    status: oneOf<SprintStatus>(),
    start_date: NullableString,
    end_date: NullableString,
    /** In points. Null is unlimited. */
    budget: NullableNumber,
    points_spent: Schema.Number,
    token_budget: NullableNumber,
    tokens_spent: Schema.Number,
    /** Whether it was closed and waits for its rituals. */
    limbo: Schema.Boolean,
    created_at: Schema.String,
    updated_at: Schema.String
  })
)
export type Sprint = typeof Sprint.Type

export const BudgetTransaction = Schema.suspend(() =>
  Schema.Struct({
    id: Schema.String,
    sprint_id: Schema.String,
    issue_id: NullableString,
    user_id: NullableString,
    points: Schema.Number,
    tokens: NullableNumber,
    created_at: Schema.String,
    issue_identifier: Schema.String,
    issue_title: Schema.String,
    sprint_name: Schema.String
  })
)
export type BudgetTransaction = typeof BudgetTransaction.Type

/** Here and everywhere, a sprint is `current` (the default), `next`, its identifier, number, name or id. */
const target = () => ({ project: optional(Ref), sprint: optional(Ref) })

export const operations = {
  /** Newest first. */
  list: read(
    () => ({ project: optional(Ref), status: optional(Schema.Literal(...sprintStatuses)), ...paging() }),
    () => pageOf(Sprint)
  ),
  /** Asking for the current or the next sprint makes whichever of the two is missing. */
  get: read(target, () => Sprint),
  update: write(
    () => ({
      ...target(),
      name: optional(Name),
      description: clearable(Text),
      /** Only the present one: a sprint changes status by being closed. */
      status: optional(Schema.Literal(...sprintStatuses)),
      start_date: clearable(Time),
      end_date: clearable(Time),
      budget: clearable(whole(1)),
      token_budget: clearable(whole(1)),
      ...expecting()
    }),
    () => Sprint
  ),
  /** Gives the sprint that was closed, which is still active while it is in limbo. */
  close: write(target, () => Sprint),
  /** Newest first. */
  transactions: read(
    () => ({ ...target(), ...paging() }),
    () => pageOf(BudgetTransaction)
  )
}
