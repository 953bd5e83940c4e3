import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import { maxNesting, nestsDeeperThan, tooDeep } from "../limits.js"
import { approvalModes, estimateScales, selectionModes, triggers, unestimatedHandlings } from "./enums.js"
import {
  clearable,
  Message,
  NullableString,
  oneOf,
  optional,
  pageOf,
  Ref,
  several,
  shortText,
  Text,
  whole
} from "./fields.js"
import { read, write } from "./operation.js"
import { newProjectFields, Project } from "./projects.js"
import { RitualName, ritualSettings } from "./rituals.js"

const Mapping = Schema.suspend(() => Schema.Record({ key: Schema.String, value: Schema.Unknown }))

const inAnyCase = <const A extends readonly [string, ...Array<string>]>(choices: A) =>
  Schema.compose(Schema.Lowercase, Schema.Literal(...choices), { strict: false })

const orDefault = <A, I>(schema: Schema.Schema<A, I>, fallback: NoInfer<A>) =>
  Schema.optionalWith(schema, { default: () => fallback })

const notNull = <A, I>(schema: Schema.Schema<A, I>) =>
  optional(Schema.NullOr(schema).pipe(Schema.filter(Predicate.isNotNull, { message: () => "cannot be null" })))

const namedOnce = <A extends { readonly name: string }, I>(item: Schema.Schema<A, I>) =>
  Schema.Array(item).pipe(
    Schema.filter((items) => {
      const seen = new Set<string>()
      const repeat = items.find(({ name }) => seen.size === seen.add(name).size)
      return repeat && `Duplicate name: ${repeat.name}`
    })
  )

/** What a ritual may have in a template here, and the original's server drops. */
export const extraRitualFields = ["conditions", "group", "weight", "percentage", "run", "container", "runs"] as const

const RitualEntry = Schema.suspend(() => {
  const { trigger: _trigger, approval_mode: _mode, note_required: _note, ...extras } = ritualSettings()
  return Schema.Struct({
    name: RitualName,
    prompt: Message,
    trigger: orDefault(inAnyCase(triggers), "every_sprint"),
    approval_mode: orDefault(inAnyCase(approvalModes), "auto"),
    note_required: orDefault(Schema.Boolean, true),
    is_active: orDefault(Schema.Boolean, true),
    ...extras
  })
})
export type RitualEntry = typeof RitualEntry.Type

const sectionFields = () => ({
  rituals: clearable(namedOnce(RitualEntry)),
  settings: clearable(
    Schema.Struct({
      estimate_scale: notNull(inAnyCase(estimateScales)),
      unestimated_handling: notNull(inAnyCase(unestimatedHandlings)),
      default_sprint_budget: clearable(whole(1)),
      human_rituals_required: notNull(Schema.Boolean),
      require_estimate_on_claim: notNull(Schema.Boolean)
    })
  ),
  groups: clearable(
    namedOnce(
      Schema.Struct({ name: shortText(100), selection_mode: orDefault(inAnyCase(selectionModes), "random_one") })
    )
  )
})

export type Sections = Schema.Struct.Type<ReturnType<typeof sectionFields>>

/** Sections that we do not know are kept, for a release that does. */
const Body = Schema.suspend(() =>
  Schema.Struct({
    version: orDefault(
      Schema.Union(Schema.Number, Schema.NumberFromString).pipe(
        Schema.filter((n) => n === 1 || "only template version 1 is supported")
      ),
      1
    ),
    sections: orDefault(Schema.Struct(sectionFields(), { key: Schema.String, value: Schema.Unknown }), {})
  }).pipe(Schema.filter((body) => !nestsDeeperThan(body, maxNesting) || tooDeep))
)

const templateFields = () => ({
  id: Schema.String,
  team_id: Schema.String,
  name: Schema.String,
  description: NullableString,
  body: Schema.Struct({ version: Schema.Number, sections: Mapping }),
  created_at: Schema.String,
  updated_at: Schema.String
})

export const Template = Schema.suspend(() => Schema.Struct(templateFields()))
export type Template = typeof Template.Type

export const Report = Schema.suspend(() => {
  const Value = Schema.Union(Schema.String, Schema.Number, Schema.Boolean, Schema.Null)
  return Schema.Struct({
    template: Schema.String,
    project_id: Schema.String,
    project_key: Schema.String,
    dry_run: Schema.Boolean,
    rituals: Schema.Array(
      Schema.Struct({
        name: Schema.String,
        action: oneOf<"create" | "unchanged" | "update" | "skipped">(),
        fields_changed: Schema.Array(Schema.String)
      })
    ),
    settings: Schema.Array(
      Schema.Struct({ field: Schema.String, action: oneOf<"set" | "unchanged">(), old_value: Value, new_value: Value })
    ),
    warnings: Schema.Array(Schema.String)
  })
})
export type Report = typeof Report.Type

/** A template is named by its name or id. */
const target = () => ({ template: Ref })

const described = () => ({
  team: optional(Ref),
  name: RitualName,
  description: clearable(Text.pipe(Schema.filter((text) => text.length <= 1000 || "must have at most 1000 characters")))
})

export const operations = {
  list: read(
    () => ({ team: optional(Ref) }),
    () => pageOf(Template)
  ),
  get: read(target, () => Template),
  create: write(
    () => ({ ...described(), body: Body }),
    () => Template
  ),
  /** Saves a project's active rituals and its settings. Only the original's server leaves anything out, with a warning. */
  snapshot: write(
    () => ({ ...described(), project: Ref }),
    () => Schema.Struct({ ...templateFields(), warnings: several(Schema.String) })
  ),
  delete: write(target, () => Schema.Struct({ deleted: Schema.Boolean, id: Schema.String, name: Schema.String })),
  /** Deletes nothing. A ritual that differs is changed only when it is named, or under `update_all`. */
  apply: write(
    () => ({
      ...target(),
      project: optional(Ref),
      update_rituals: several(Ref),
      update_all: optional(Schema.Boolean),
      dry_run: optional(Schema.Boolean)
    }),
    () => Report
  ),
  /** Makes a project and applies a saved template to it, or else a starter pack, which is saved first. */
  startProject: write(
    () => ({ ...newProjectFields(), ...target() }),
    () => Schema.Struct({ project: Project, report: Report })
  )
}
