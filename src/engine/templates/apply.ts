import { isDeepStrictEqual } from "node:util"
import * as Effect from "effect/Effect"
import type { Project } from "../../schemas/chaotic/projects.js"
import type { Ritual } from "../../schemas/chaotic/rituals.js"
import {
  extraRitualFields,
  type Report,
  type RitualEntry,
  type Sections,
  type Template
} from "../../schemas/chaotic/templates.js"
import { uuid } from "../../schemas/uuid.js"
import { requireAdmin } from "../access.js"
import { changeProject } from "../projects/handlers.js"
import { addRitual, changeRitual } from "../rituals/define.js"
import { groupsOf, ritualsOf } from "../rituals/rituals.js"
import { insert } from "../rows.js"
import type { InputTo, Tx } from "../Tx.js"
import { ritualFields, settingFields } from "./snapshot.js"

type Consent = Pick<InputTo<"templates", "apply">, "update_rituals" | "update_all" | "dry_run">

/** A field that the template leaves out is left alone. */
const differences = (entry: RitualEntry, ritual: Ritual) => {
  const present = { ...ritual, group: ritual.group_name }
  return [...ritualFields, ...extraRitualFields].filter(
    (field) => entry[field] !== undefined && !isDeepStrictEqual(entry[field], present[field])
  )
}

const planRitual = (entry: RitualEntry, existing: ReadonlyArray<Ritual>, { update_all, update_rituals }: Consent) => {
  const namesakes = existing.filter(({ name }) => name === entry.name)
  const ritual = namesakes.find(({ is_active }) => is_active) ?? namesakes.at(-1)
  const fields_changed = ritual ? differences(entry, ritual) : []
  const whenDifferent = update_all || update_rituals?.includes(entry.name) ? "update" : "skipped"
  const action = ritual === undefined ? "create" : fields_changed.length === 0 ? "unchanged" : whenDifferent
  return { entry, ritual, action, fields_changed }
}

export const applyTemplate = Effect.fnUntraced(function* (
  tx: Tx,
  template: Template,
  project: Project,
  consent: Consent
) {
  yield* requireAdmin(tx, project.team_id, "apply a template")
  // The body was checked when it was saved.
  const { rituals: entries, settings: wanted, groups, ...unknown } = template.body.sections as Sections
  const warnings = Object.keys(unknown).map((name) => `The section "${name}" is unknown, and was not applied.`)

  const existing = yield* ritualsOf(tx, project.id, { include_inactive: true })
  const rituals = (entries ?? []).map((entry) => planRitual(entry, existing, consent))
  for (const { entry, action } of rituals) {
    if (entry.run && (action === "create" || action === "update")) {
      warnings.push(`Whoever attests ${entry.name} runs this command: ${entry.run}`)
    }
  }
  const settings = settingFields.flatMap((field) => {
    const [old_value, new_value] = [project[field], wanted?.[field]]
    if (new_value === undefined) return []
    return [{ field, action: new_value === old_value ? "unchanged" : "set", old_value, new_value }]
  })

  const presentGroups = yield* groupsOf(tx, project.id)
  for (const group of groups ?? []) {
    const mode = presentGroups.find(({ name }) => name === group.name)?.selection_mode
    if (mode !== undefined && mode !== group.selection_mode) {
      warnings.push(`The group ${group.name} keeps its mode, ${mode}; the template has ${group.selection_mode}.`)
    } else if (mode === undefined && !consent.dry_run) {
      yield* insert(tx, "ritual_groups", { id: uuid(), project_id: project.id, ...group, created_at: tx.now })
    }
  }
  if (!consent.dry_run) {
    for (const { entry, ritual, action } of rituals) {
      if (ritual === undefined) yield* addRitual(tx, project, entry)
      else if (action === "update") yield* changeRitual(tx, project, ritual, entry)
    }
    if (wanted && settings.some(({ action }) => action === "set")) yield* changeProject(tx, project, wanted)
  }

  return {
    template: template.name,
    project_id: project.id,
    project_key: project.key,
    dry_run: consent.dry_run ?? false,
    rituals: rituals.map(({ entry: { name }, action, fields_changed }) => ({ name, action, fields_changed })),
    settings,
    warnings
  } satisfies Report
})
