import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { noProject, type TrackerError } from "../../schemas/chaotic/errors.js"
import { type Page, whole } from "../../schemas/chaotic/fields.js"
import { pickProject } from "../../schemas/chaotic/names.js"
import { call } from "../../services/chaotic/Tracker.js"
import { tool } from "../Tool.js"

// Text is left for the contract to judge, so that a tool and a command refuse the same things in the same words.

export const text = (description: string) => Schema.String.annotations({ description })

export const maybe = Schema.optional

export const maybeText = (description?: string) => maybe(description ? text(description) : Schema.String)

export const withDefault = <A, I>(schema: Schema.Schema<A, I>, fallback: NoInfer<A>) =>
  Schema.optionalWith(schema.annotations({ default: fallback }), { default: () => fallback })

/** A filter's own JSON Schema replaces the annotations around it, the default included. */
export const count = (minimum: number, maximum: number, fallback: number) =>
  withDefault(
    whole(minimum, maximum).annotations({ jsonSchema: { type: "integer", minimum, maximum, default: fallback } }),
    fallback
  )

export const limit = (fallback: number, max: number) => count(1, max, fallback)

export const flag = withDefault(Schema.Boolean, false)

export const identifier = text("Such as APP-12")

export const project = maybeText("Key or name; the current one by default")

/** `team` is an argument only over HTTP, where no settings name a current one. */
export type TeamField = { readonly team: ReturnType<typeof maybeText> }

export const teamField = (isOffered: boolean) => (isOffered ? { team: maybeText("Key or name") } : {}) as TeamField

/** The project that a call means, for an operation that takes no team. */
export const projectIn = Effect.fnUntraced(function* (team: string | undefined, project: string | undefined) {
  if (team === undefined) return project
  const { items } = yield* call("projects.list", { team })
  if (project !== undefined) return (yield* pickProject(items, project)).id
  return items.length === 1 ? items[0]?.id : yield* noProject()
})

/** A page under its name. One that stopped at its limit says so. */
export const wrapped =
  (name: string) =>
  <A>({ items, more }: Page<A>) => ({ [name]: items, ...(more && { more: "More exist; raise limit to see them." }) })

/** A tool whose result is one JSON object. */
export const jsonTool = <A, I, R>(definition: {
  readonly description: string
  readonly readOnly?: boolean
  readonly input: Schema.Schema<A, I>
  readonly run: (args: A) => Effect.Effect<object, TrackerError, R>
}) => tool({ ...definition, run: (args) => Effect.map(definition.run(args), (result) => JSON.stringify(result)) })
