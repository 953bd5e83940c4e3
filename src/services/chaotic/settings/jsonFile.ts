import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import { NotConfigured } from "../../../schemas/chaotic/errors.js"
import { Files } from "../../Files.js"

export type JsonObject = Readonly<Record<string, unknown>>

/** A file that is missing or blank is an empty object. */
export const readObject = Effect.fnUntraced(function* (path: string) {
  const text = yield* (yield* Files).readText(path)
  if (text === undefined || text.trim() === "") return {} as JsonObject
  // The parser's own message quotes the file, which may hold a key.
  const parsed = yield* Effect.orElseSucceed(
    Effect.try((): unknown => JSON.parse(text)),
    () => undefined
  )
  if (Predicate.isRecord(parsed)) return parsed as JsonObject
  return yield* new NotConfigured({
    code: "bad_config",
    message: `${path} is not a JSON object.`,
    hint: "Mend the file, or delete it."
  })
})

/** Sets some keys and keeps the rest. An undefined value removes its key. */
export const mergeObject = Effect.fnUntraced(function* (path: string, changes: JsonObject) {
  const files = yield* Files
  const merged = { ...(yield* readObject(path)), ...changes }
  // A link, as into a folder of dotfiles, stays a link.
  const target = (yield* files.stat(path)) ? yield* files.realPath(path) : path
  yield* files.writePrivate(target, `${JSON.stringify(merged, undefined, 2)}\n`)
})

export const textAt = (object: JsonObject | undefined, key: string) => {
  const value = object?.[key]
  return typeof value === "string" && value !== "" ? value : undefined
}
