import * as Either from "effect/Either"
import * as Predicate from "effect/Predicate"

/** A file's new text, which is empty when nothing is left in it, and the lines that tell what changed. */
interface Edited {
  readonly text: string
  readonly changes: ReadonlyArray<string>
  /** What could not be done without touching the user's own settings. */
  readonly leftToYou?: ReadonlyArray<string>
}

/** Adds our part to a file's text, or takes it out. It fails with why the file cannot be edited safely. */
export type Edit = (text: string, remove: boolean) => Either.Either<Edited, string>

interface Markers {
  readonly start: string
  readonly end: string
}

/** The text around our block, and the block itself, markers included. */
export const splitAtBlock = (text: string, { start, end }: Markers) => {
  const [from, to] = [text.indexOf(start), text.indexOf(end)]
  if (from === -1 && to === -1) return Either.right({ before: text, block: "", after: "" })
  if (from === -1 || to < from || text.includes(start, from + 1)) {
    return Either.left(`it must have "${start}" once, and "${end}" after it`)
  }
  const past = to + end.length
  return Either.right({ before: text.slice(0, from), block: text.slice(from, past), after: text.slice(past) })
}

/** Keeps these lines between two markers, and never touches the rest of the file. */
export const markedBlock =
  (markers: Markers, lines: ReadonlyArray<string>): Edit =>
  (text, remove) =>
    Either.map(splitAtBlock(text, markers), ({ before, block, after }) => {
      const eol = text.includes("\r\n") ? "\r\n" : "\n"
      const had = block === "" ? [] : block.split(/\r?\n/)
      const has = remove || lines.length === 0 ? [] : [markers.start, ...lines, markers.end]
      const changes = [
        ...had.flatMap((line) => (has.includes(line) ? [] : [`- ${line}`])),
        ...has.flatMap((line) => (had.includes(line) ? [] : [`+ ${line}`]))
      ]
      if (has.length === 0) {
        const around = before.replace(/(\r?\n)\r?\n$/, "$1") + after.replace(/^\r?\n/, "")
        return { text: block === "" ? text : around, changes }
      }
      if (block !== "") return { text: before + has.join(eol) + after, changes }
      const gap = text === "" ? "" : text.endsWith("\n") ? eol : eol + eol
      return { text: text + gap + has.join(eol) + eol, changes }
    })

/** A value under a path of keys, or with `inList`, one item of the list there. */
interface Setting {
  readonly path: ReadonlyArray<string>
  readonly value: unknown
  readonly inList?: boolean
}

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b)

const valueAt = (root: unknown, path: ReadonlyArray<string>) =>
  path.reduce((at, key) => (Predicate.isRecord(at) ? at[key] : undefined), root)

/** What a removal leaves empty goes too. */
const withValueAt = (at: unknown, [key, ...rest]: ReadonlyArray<string>, value: unknown): unknown => {
  if (key === undefined) return same(value, []) ? undefined : value
  const changed = { ...(at as object), [key]: withValueAt(valueAt(at, [key]), rest, value) }
  return same(changed, {}) ? undefined : changed
}

/** A value that the user has set to something else is theirs: it is neither replaced nor removed. */
export const jsonSettings =
  (settings: ReadonlyArray<Setting>): Edit =>
  (text, remove) => {
    const parsed = Either.try((): unknown => JSON.parse(text.trim() || "{}"))
    if (Either.isLeft(parsed) || !Predicate.isRecord(parsed.right)) return Either.left("it is not a JSON object")
    let root: unknown = parsed.right
    const changes: Array<string> = []
    const leftToYou: Array<string> = []
    for (const { path, value, inList } of settings) {
      const told = `${path.join(".")}: ${JSON.stringify(inList ? [value] : value)}`
      const found = valueAt(root, path)
      const list = Array.isArray(found) ? found : undefined
      const isThere = inList ? list?.some((item) => same(item, value)) === true : same(found, value)
      if (isThere !== remove) continue
      const parents = path.map((_, length) => valueAt(root, path.slice(0, length)))
      const isTheirs = !isThere && found !== undefined && !(inList && list)
      if (isTheirs || parents.some((parent) => parent !== undefined && !Predicate.isRecord(parent))) {
        leftToYou.push(told)
        continue
      }
      const others = (list ?? []).filter((item) => !same(item, value))
      const added = inList ? [...others, value] : value
      root = withValueAt(root, path, remove ? (inList ? others : undefined) : added)
      changes.push(`${remove ? "-" : "+"} ${told}`)
    }
    if (changes.length === 0) return Either.right({ text, changes, leftToYou })
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  "
    return Either.right({ text: root ? `${JSON.stringify(root, undefined, indent)}\n` : "", changes, leftToYou })
  }
