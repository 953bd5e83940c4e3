import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import type { Output } from "../../services/Output.js"

type Path = ReadonlyArray<string>

/** Keeps the named keys, in the order asked, of an object or of each in a list. `labels.name` reaches inside. */
const keep = (value: unknown, paths: ReadonlyArray<Path>, onMissing: (name: string, known: Path) => void): unknown => {
  if (Array.isArray(value)) return value.map((item) => keep(item, paths, onMissing))
  if (!Predicate.isRecord(value) || paths.some((path) => path.length === 0)) return value
  const names = new Set(paths.map(([name = ""]) => name))
  return Object.fromEntries(
    [...names].flatMap((name) => {
      if (!Object.hasOwn(value, name)) {
        onMissing(name, Object.keys(value))
        return []
      }
      const inner = paths.flatMap(([first, ...rest]) => (first === name ? [rest] : []))
      return [[name, keep(value[name], inner, onMissing)]]
    })
  )
}

/** An unknown field is a remark and no failure, since by now the command has done its work. */
export const trimming = (output: Output["Type"], fields: ReadonlyArray<string>): Output["Type"] => {
  const paths = fields.map((field) => field.split("."))
  const trimmed = (write: Output["Type"]["json"]) => (value: unknown) => {
    const remarks = new Map<string, string>()
    const kept = keep(value, paths, (name, known) => {
      if (!remarks.has(name)) remarks.set(name, `There is no field "${name}". There are: ${known.join(", ")}.`)
    })
    return Effect.zipRight(output.note([...remarks.values()]), write(kept))
  }
  return { ...output, json: trimmed(output.json), jsonLine: trimmed(output.jsonLine) }
}
