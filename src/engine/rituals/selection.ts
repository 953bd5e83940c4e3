import type { RitualGroup } from "../../schemas/chaotic/ritualGroups.js"
import type { Ritual } from "../../schemas/chaotic/rituals.js"

/** A number from 0 up to 1 that looks random, and is the same for the same text in every process: FNV-1a, then mixed. */
const chanceOf = (seed: string) => {
  let hash = 0x811c9dc5
  for (let index = 0; index < seed.length; index++) hash = Math.imul(hash ^ seed.charCodeAt(index), 0x01000193)
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b)
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35)
  return ((hash ^ (hash >>> 16)) >>> 0) / 2 ** 32
}

/** The first candidate that is younger than the group's last pick, else the oldest. `all` is oldest first. */
export const nextInTurn = (group: RitualGroup, candidates: ReadonlyArray<Ritual>, all: ReadonlyArray<Ritual>) => {
  const last = all.findIndex(({ id }) => id === group.last_selected_ritual_id)
  return candidates.find((candidate) => all.indexOf(candidate) > last) ?? candidates[0]
}

/** A race that each wins in proportion to its weight, and whose winner stays when a loser joins or leaves. */
const drawOne = (subjectId: string, candidates: ReadonlyArray<Ritual>) => {
  const finish = ({ id, weight }: Ritual) => -Math.log(1 - chanceOf(subjectId + id)) / weight
  return candidates.toSorted((a, b) => finish(a) - finish(b))[0]
}

export interface Draw {
  /** The issue or sprint. */
  readonly subjectId: string
  /** Every ritual of the project, oldest first. */
  readonly all: ReadonlyArray<Ritual>
  /** Whether the subject has already been asked for the ritual, or has attested it. */
  readonly isBegun: (ritual: Ritual) => boolean
}

/** Which of the group's members that could apply do. */
export const picksOf = (group: RitualGroup, candidates: ReadonlyArray<Ritual>, { subjectId, all, isBegun }: Draw) => {
  if (group.selection_mode === "percentage") {
    return candidates.filter(({ id, percentage }) => chanceOf(subjectId + id) * 100 < (percentage ?? 0))
  }
  const pick =
    group.selection_mode === "round_robin"
      ? // An issue that outlasts a sprint keeps the turn that it began with.
        (candidates.find(isBegun) ?? nextInTurn(group, candidates, all))
      : drawOne(subjectId, candidates)
  return pick ? [pick] : []
}
