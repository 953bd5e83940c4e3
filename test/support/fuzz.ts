import * as fc from "effect/FastCheck"

/** WORKGATE_FUZZ=100 makes a hundred times the runs, and WORKGATE_FUZZ_SEED other ones. */
const scale = Number(process.env.WORKGATE_FUZZ ?? 1)

export const runs = (count: number) => ({ seed: Number(process.env.WORKGATE_FUZZ_SEED ?? 1), numRuns: count * scale })

export const fuzzing = { timeout: 120_000 * scale }

const place = fc.nat(1_000_000).noBias()

const awkward = [
  ..." \t\n\r\0\"'\\,;:/#@=-.0{}[]é😀\u0301\u202e\ufeff\ud800",
  "__proto__",
  "constructor",
  "9".repeat(30)
]

/** Text strung together from the words that a parser knows and characters that trouble any. */
export const soup = (words: ReadonlyArray<string>) =>
  fc
    .array(fc.oneof({ arbitrary: fc.constantFrom(...words), weight: 4 }, fc.constantFrom(...awkward)), {
      maxLength: 12
    })
    .map((parts) => parts.join(""))

/** Valid text with a few stretches cut out, repeated or written over. */
export const mutatedText = (valid: fc.Arbitrary<string>, words: ReadonlyArray<string> = []) => {
  const edit = fc.tuple(
    place,
    fc.constantFrom(0, 0, 1, 1, 3, 12, 80),
    fc.option(fc.constantFrom(...awkward, ...words, ""))
  )
  return fc.tuple(valid, fc.array(edit, { minLength: 1, maxLength: 3 })).map(([start, edits]) =>
    edits.reduce((text, [where, length, replacement]) => {
      const from = where % (text.length + 1)
      return (
        text.slice(0, from) + (replacement ?? text.slice(from, from + length).repeat(2)) + text.slice(from + length)
      )
    }, start)
  )
}

export const awkwardValue = fc.oneof(
  fc.constantFrom(undefined, null, true, 0, -1, 1.5, 2 ** 31 - 1, 1e300, "", [], [null], [[]], {}, { toString: 1 }),
  fc.constantFrom(...awkward, "x".repeat(700), '{"columns":null,"comments":null,"labels":7}'),
  fc.jsonValue({ maxDepth: 2 })
)

const slotsIn = (value: unknown): Array<[object, string]> =>
  typeof value === "object" && value !== null
    ? Object.entries(value).flatMap(([key, inner]) => [[value, key] as [object, string], ...slotsIn(inner)])
    : []

/** Valid data in which a few values, at any depth, are awkward ones or copies of others. */
export const mutatedData = <A>(valid: A) =>
  fc
    .array(fc.tuple(place, fc.oneof(place, fc.record({ value: awkwardValue }))), { minLength: 1, maxLength: 3 })
    .map((edits) => {
      const data = structuredClone(valid)
      const slots = slotsIn(data)
      for (const [where, source] of edits) {
        const [holder, key] = slots[where % slots.length]
        const namesakes = slots.filter(([, name]) => name === key)
        const value = typeof source === "number" ? namesakes[source % namesakes.length][0][key] : source.value
        holder[key] = structuredClone(value)
      }
      return data
    })
