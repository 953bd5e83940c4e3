import { byExactName, byId, byIdPrefix, byName, fold, picker } from "./names.js"

// How sprints, rituals and ritual groups are matched to what a user types, as in `names.ts`.

export const pickRitual = picker("ritual", [byId, byExactName, byName], "See: chaotic ritual list")

export const pickRitualGroup = picker("ritual group", [byId, byExactName, byName], "See: chaotic ritual group list")

/** An active ritual is meant before a deleted one, and of those the newest. The rituals come oldest first. */
export const pickAnyRitual = <A extends { readonly id: string; readonly name: string; readonly is_active: boolean }>(
  rituals: ReadonlyArray<A>,
  ref: string
) => {
  const byAge = [...rituals.filter(({ is_active }) => !is_active), ...rituals.filter(({ is_active }) => is_active)]
  const meant = new Map(byAge.map((ritual) => [ritual.name, ritual]))
  return pickRitual(
    rituals.filter((ritual) => ritual.id === ref || meant.get(ritual.name) === ritual),
    ref
  )
}

/** The parts of an identifier such as APP-S24. */
export const parseSprintIdentifier = (ref: string) => {
  const [, key, number] = /^([a-z0-9]{2,10})-s(\d{1,9})$/i.exec(ref.trim()) ?? []
  return key === undefined ? undefined : { key: key.toUpperCase(), number: Number(number) }
}

/** The N of a sprint that is named "Sprint N". */
export const numberInSprintName = (name: string) => Number(/^Sprint (\d{1,9})$/.exec(name)?.[1] ?? 0)

const isNumber = (ref: string) => /^\d+$/.test(ref)

export const pickSprint = picker<{ readonly id: string; readonly name: string; readonly identifier?: string }>(
  "sprint",
  [
    byId,
    ({ identifier, name }, ref) => {
      const asked = parseSprintIdentifier(ref)?.number
      return (
        asked !== undefined && asked === (parseSprintIdentifier(identifier ?? "")?.number ?? numberInSprintName(name))
      )
    },
    ({ name }, ref) => isNumber(ref) && name.split(/\W+/).includes(ref),
    ({ identifier }, ref) => isNumber(ref) && identifier?.endsWith(`-S${ref}`) === true,
    byName,
    // A short number that names no sprint must not find "Sprint 12", or an id that starts with it.
    ({ name }, ref) => ref !== "" && !isNumber(ref) && fold(name).includes(fold(ref)),
    (sprint, ref) => ref.length >= 4 && byIdPrefix(sprint, ref)
  ],
  "See: chaotic sprint list"
)
