import * as Effect from "effect/Effect"
import { Refused } from "../../schemas/chaotic/errors.js"
import type { Page } from "../../schemas/chaotic/fields.js"
import { dim, line, styled, type View } from "../../schemas/view.js"
import { confirm } from "../../services/Input.js"
import { Flag } from "../kernel/Param.js"

/** How a page is shown: a bare array under `--json`, and never as though it were whole when it is not. */
export const listing = <A>(nothing: string, view: (items: ReadonlyArray<A>) => View) => ({
  json: ({ items }: Page<A>) => items,
  text: ({ items }: Page<A>) => (items.length === 0 ? nothing : view(items)),
  remark: ({ items, more }: Page<A>) =>
    more && dim(`Showing the first ${items.length}; more exist. Raise --limit to see them.`)
})

export const limitFlag = (fallback: number) =>
  Flag.integer("-n, --limit", "Show at most this many", { min: 1 }).default(fallback)

export const skipFlag = Flag.integer("--skip", "Skip this many first", { min: 0 }).default(0)

export const projectFlag = Flag.text("--project", "Use this project instead of the current one")

export const done = (verb: string, what: string) => line(styled("green", verb), ` ${what}`)

/** To the minute, in UTC. */
export const when = (time: string | null | undefined) => time && `${time.slice(0, 10)} ${time.slice(11, 16)}Z`

export const hasChanges = (changes: Readonly<Record<string, unknown>>) =>
  Object.values(changes).some((value) => value !== undefined && !(Array.isArray(value) && value.length === 0))

export const requireChanges = (changes: Readonly<Record<string, unknown>>) =>
  hasChanges(changes)
    ? Effect.void
    : new Refused({
        code: "no_changes",
        message: "Nothing to change: no fields were given.",
        hint: "See them with --help."
      })

export const nothingToChange = dim("Nothing to change: no fields were given.")

/** The value of `--x`, or null for `--no-x`. */
export const setOrClear = <A>(flag: string, value: A | undefined, clear: boolean, clearFlag = `no-${flag}`) =>
  value !== undefined && clear
    ? Effect.fail(new Refused({ code: "conflicting_options", message: `Give --${flag} or --${clearFlag}, not both.` }))
    : Effect.succeed(clear ? null : value)

/** True for `--x`, false for `--no-x`, and undefined for neither. */
export const onOrOff = (flag: string, on: boolean, off: boolean) =>
  Effect.map(setOrClear(flag, on || undefined, off), (value) => (value === null ? false : value))

/** Asks about what a name turns out to mean, then deletes that very thing, by its id. */
export const deleteOnceConfirmed = Effect.fnUntraced(function* <E, R>(steps: {
  readonly find: Effect.Effect<{ readonly id: string; readonly name: string }, E, R>
  readonly question: (name: string) => string
  readonly remove: (id: string) => Effect.Effect<unknown, E, R>
}) {
  const { id, name } = yield* steps.find
  yield* confirm(steps.question(name))
  yield* steps.remove(id)
  return { deleted: true, id, name }
})

/** The one showing of a new secret. */
export const secretView = (what: View, secret: string): View => [
  what,
  secret,
  dim("Keep it safe: it is not shown again.")
]
