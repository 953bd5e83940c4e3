import * as Effect from "effect/Effect"
import * as Struct from "effect/Struct"
import type { Project } from "../../schemas/chaotic/projects.js"
import type { Ritual } from "../../schemas/chaotic/rituals.js"
import { groupsOf, ritualsOf } from "../rituals/rituals.js"
import type { Db } from "../Tx.js"

export const ritualFields = ["prompt", "trigger", "approval_mode", "note_required", "is_active"] as const

export const settingFields = [
  "estimate_scale",
  "unestimated_handling",
  "default_sprint_budget",
  "human_rituals_required",
  "require_estimate_on_claim"
] as const

/** The extra fields appear only where they are in use, so that a plain template also suits the original's server. */
const entryOf = (ritual: Ritual) => ({
  ...Struct.pick(ritual, "name", ...ritualFields),
  ...(ritual.conditions && { conditions: ritual.conditions }),
  ...(ritual.group_name && { group: ritual.group_name, weight: ritual.weight, percentage: ritual.percentage }),
  ...(ritual.run && Struct.pick(ritual, "run", "container", "runs"))
})

export const snapshotOf = Effect.fnUntraced(function* (db: Db, project: Project) {
  const rituals = (yield* ritualsOf(db, project.id)).map(entryOf)
  const groups = (yield* groupsOf(db, project.id)).map((group) => Struct.pick(group, "name", "selection_mode"))
  const settings = Struct.pick(project, ...settingFields)
  return { version: 1, sections: { rituals, settings, ...(groups.length > 0 && { groups }) } }
})
