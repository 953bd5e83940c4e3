import type { Report, Sections, Template } from "../../../schemas/chaotic/templates.js"
import { block, bold, dim, fields, line, styled, type View } from "../../../schemas/view.js"
import { section } from "../issue/views.js"
import { done } from "../shared.js"

export const warningsView = (warnings: ReadonlyArray<string> = []) => warnings.map((text) => styled("yellow", text))

export const savedView = ({ name }: Template): View => [
  done("Saved", `the template ${name}`),
  dim(`Next: chaotic template apply ${name}`)
]

const shown = (value: unknown) => (value === null ? "unlimited" : String(value))

export const templateDetail = ({ name, description, body }: Template): View => {
  const { rituals, settings, groups, ...unknown } = body.sections as Sections
  return [
    bold(name),
    description ? block(description) : null,
    section(
      "Rituals",
      Boolean(rituals?.length),
      rituals?.map((ritual) => [
        line(ritual.name, dim(` ${ritual.trigger}, ${ritual.approval_mode}${ritual.is_active ? "" : ", inactive"}`)),
        block(ritual.prompt, 2),
        fields(
          { When: ritual.conditions && JSON.stringify(ritual.conditions), Group: ritual.group, Runs: ritual.run },
          2
        )
      ])
    ),
    section(
      "Groups",
      Boolean(groups?.length),
      groups?.map((group) => line(group.name, dim(` ${group.selection_mode}`)))
    ),
    section(
      "Settings",
      Object.keys(settings ?? {}).length > 0,
      fields(Object.fromEntries(Object.entries(settings ?? {}).map(([field, value]) => [field, shown(value)])))
    ),
    section("Unknown sections", Object.keys(unknown).length > 0, Object.keys(unknown).join(", "))
  ]
}

const outcomes: Readonly<Record<string, string>> = { create: "created", update: "updated" }

export const reportView = ({ template, project_key, dry_run, rituals, settings }: Report): View => [
  done(dry_run ? "Would apply" : "Applied", `${template} to ${project_key}`),
  fields(
    Object.fromEntries([
      ...rituals.map(({ name, action, fields_changed }) => [
        `ritual ${name}`,
        (outcomes[action] ?? action) + (fields_changed.length > 0 ? ` (${fields_changed.join(", ")})` : "")
      ]),
      ...settings.map(({ field, action, old_value, new_value }) => [
        field,
        action === "set" ? `${shown(old_value)} -> ${shown(new_value)}` : action
      ])
    ]),
    2
  )
]
