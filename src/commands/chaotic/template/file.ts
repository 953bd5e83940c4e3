import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import { Invalid } from "../../../schemas/chaotic/errors.js"
import type { Template } from "../../../schemas/chaotic/templates.js"
import { harmless, harmlessJson } from "../../../services/draw.js"

// The file is YAML 1.1, as the original writes and reads it: `yes` and `no` are booleans.

export const fileOf = ({ name, description, body }: Template) => ({
  name,
  ...(description && { description }),
  version: body.version,
  sections: body.sections
})

export const toYaml = Effect.fnUntraced(function* (file: ReturnType<typeof fileOf>) {
  const { stringify } = yield* Effect.promise(() => import("yaml"))
  const text = stringify(file, { compat: "yaml-1.1", blockQuote: "literal", lineWidth: 0 })
  // JSON is YAML too, and can escape the characters that a terminal would obey.
  return harmless(text) === text ? text : `${harmlessJson(file, 2)}\n`
})

const isJson = (value: unknown): boolean =>
  Predicate.isObject(value)
    ? (Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype) && Object.values(value).every(isJson)
    : typeof value !== "number" || Number.isFinite(value)

/** The file's top-level mapping. What it holds is the tracker's to check. */
export const fromYaml = Effect.fnUntraced(function* (path: string, text: string) {
  const { parseYaml } = yield* Effect.promise(() => import("../../../schemas/yaml.js"))
  const refuse = (fault: string) =>
    new Invalid({
      code: "bad_template",
      message: `${path} ${fault}.`,
      hint: "For a file to start from, run: chaotic template install rigor && chaotic template export rigor"
    })
  const file = yield* Effect.mapError(
    parseYaml(text.replace(/\r\n?/g, "\n"), {
      version: "1.1",
      // A date stays the text that it is, since JSON has no other form for it.
      customTags: (tags) => tags.filter((tag) => typeof tag === "string" || !tag.tag.endsWith(":timestamp"))
    }),
    refuse
  )
  if (!Predicate.isRecord(file)) return yield* refuse("must be a YAML mapping with a name and sections")
  if (!isJson(file)) return yield* refuse("holds a value that JSON cannot, such as binary data, a set or infinity")
  return file
})

/** Where the file has a key that the saved template lacks. A misspelt `approval_mode` would otherwise pass unseen. */
export const droppedKeys = (given: unknown, kept: unknown, prefix = ""): ReadonlyArray<string> =>
  Predicate.isObject(given) && Predicate.isObject(kept)
    ? Object.entries(given).flatMap(([key, value]) =>
        Predicate.hasProperty(kept, key)
          ? droppedKeys(value, kept[key], `${prefix}${key}.`)
          : value === null
            ? []
            : [prefix + key]
      )
    : []
