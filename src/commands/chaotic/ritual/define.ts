import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Predicate from "effect/Predicate"
import { approvalModes, triggers } from "../../../schemas/chaotic/enums.js"
import { jsonIsTooDeep, maxNesting } from "../../../schemas/limits.js"
import { call } from "../../../services/chaotic/Tracker.js"
import { confirm } from "../../../services/Input.js"
import { command } from "../../kernel/Command.js"
import { Arg, Flag } from "../../kernel/Param.js"
import { deleteOnceConfirmed, done, onOrOff, requireChanges } from "../shared.js"
import { ritualName } from "./params.js"
import { ritualDetail } from "./views.js"

const loadTrust = Effect.promise(() => import("../../../services/chaotic/checks/trust.js"))

const readConditions = (word: string) =>
  Either.try((): unknown => JSON.parse(word || "null")).pipe(
    Either.filterOrLeft((value) => value === null || Predicate.isRecord(value), String),
    Either.mapLeft(() => `a JSON object such as '{"estimate__gte": 3}'`),
    Either.filterOrLeft(
      () => !jsonIsTooDeep(word),
      () => `JSON within ${maxNesting} levels`
    )
  )

const settings = {
  approval_mode: Flag.choice(
    "--mode",
    "auto takes an attestation, review also an approval, gate a person",
    approvalModes
  ),
  trigger: Flag.choice("--trigger", "When it is due (default: every_sprint, or ticket_close with --run)", triggers),
  needsNote: Flag.boolean("--note-required", "Attesting it takes a note, as it does by default"),
  needsNoNote: Flag.boolean("--no-note-required", "Attesting it takes no note"),
  conditions: Flag.custom("--conditions", "Only for issues that match this JSON", "JSON", readConditions),
  group: Flag.text("--group", 'The group that picks among its members, or "" for none'),
  weight: Flag.float("--weight", "Its share of a random_one group's picks", { min: 0 }),
  percentage: Flag.float("--percentage", "Its chance in a percentage group", { min: 0, max: 100 }),
  run: Flag.text("--run", 'A shell command that must pass, or "" for none'),
  container: Flag.text("--container", 'Run the command in this image, with no network, or "" for none'),
  runs: Flag.integer("--runs", "How many others must also see it pass, on the same commit", { min: 0, max: 100 })
}

interface Switches {
  readonly needsNote: boolean
  readonly needsNoNote: boolean
  readonly run: string | undefined
  readonly container: string | undefined
}

const asInContract = <A extends Switches>({ needsNote, needsNoNote, run, container, ...same }: A) =>
  Effect.map(onOrOff("note-required", needsNote, needsNoNote), (note_required) => ({
    ...same,
    note_required,
    run: run === "" ? null : run,
    container: container === "" ? null : container
  }))

export const create = command({
  summary: "Create a ritual: a step that is owed before work starts, an issue closes or a sprint ends",
  example: 'chaotic ritual create tests "The tests pass" --run "npm test"',
  params: {
    name: Arg.text("name", "Letters, digits, - and _"),
    prompt: Arg.text("prompt", "What must be done"),
    ...settings,
    approval_mode: settings.approval_mode.default("auto")
  },
  run: (values) =>
    Effect.gen(function* () {
      const isForSprints = (values.trigger ?? (values.run ? "ticket_close" : "every_sprint")) === "every_sprint"
      if (isForSprints && (yield* call("attestations.ofSprint", {})).in_limbo) {
        yield* confirm(`The sprint is in limbo, and will wait for ${values.name} too. Create it?`)
      }
      const ritual = yield* call("rituals.create", yield* asInContract(values))
      if (values.run) yield* (yield* loadTrust).trust({ ...values, container: values.container || null })
      return ritual
    }),
  text: ({ name, trigger, approval_mode }) => done("Created", `the ritual ${name} (${trigger}, ${approval_mode})`)
})

export const update = command({
  summary: "Change a ritual",
  example: `chaotic ritual update design-review --conditions '{"estimate__gte": 5}'`,
  params: {
    ritual: ritualName,
    name: Flag.text("--name", "Its new name"),
    prompt: Flag.longText("--prompt", "What must be done"),
    ...settings,
    trigger: Flag.choice("--trigger", "When it is due", triggers)
  },
  run: ({ ritual: name, ...values }) =>
    Effect.gen(function* () {
      const changes = yield* Effect.tap(asInContract(values), requireChanges)
      const before = yield* call("rituals.get", { ritual: name })
      const after = yield* call("rituals.update", { ritual: name, ...changes })
      if (changes.run || changes.container !== undefined) {
        // Trust covers what was typed here and what already had it, never a part that someone else set.
        const { isTrusted, trust } = yield* loadTrust
        const known = (yield* isTrusted(before)) ? before : { run: null, container: null }
        const { run = known.run, container = known.container } = changes
        if (run) yield* trust({ name, run, container })
      }
      return after
    }),
  text: ({ name }) => done("Updated", `the ritual ${name}`)
})

export const show = command({
  summary: "Show a ritual",
  example: "chaotic ritual show tests",
  params: { ritual: ritualName },
  run: ({ ritual }) => call("rituals.get", { ritual, include_inactive: true }),
  text: ritualDetail
})

export const remove = command({
  summary: "Delete a ritual, keeping its history",
  example: "chaotic ritual delete tests --yes",
  params: { ritual: ritualName },
  run: (target) =>
    deleteOnceConfirmed({
      find: call("rituals.get", target),
      question: (name) => `Delete the ritual ${name}?`,
      remove: (id) => call("rituals.delete", { ritual: id })
    }),
  text: ({ name }) => done("Deleted", `the ritual ${name}`)
})

export const restore = command({
  summary: "Bring back a deleted ritual",
  example: "chaotic ritual restore tests",
  params: { ritual: ritualName },
  run: ({ ritual }) => call("rituals.update", { ritual, is_active: true }),
  text: ({ name }) => done("Restored", `the ritual ${name}`)
})
