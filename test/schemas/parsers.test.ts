import { readFileSync } from "node:fs"
import * as Either from "effect/Either"
import * as fc from "effect/FastCheck"
import { expect, test } from "vitest"
import { outsideCode } from "../../src/engine/prose.js"
import { normalTime } from "../../src/schemas/chaotic/fields.js"
import { fold } from "../../src/schemas/chaotic/names.js"
import { formatDuration, parseDuration } from "../../src/schemas/duration.js"
import { version } from "../../src/version.js"

test.each([
  ["90", 90],
  ["30m", 1800],
  [" 1H 30 ", 3630],
  ["1d2h3m4s", 93_784],
  ["2 m", 120],
  ["  ", undefined]
])("the duration %j is %j seconds", (text, seconds) => expect(parseDuration(text)).toEqual(Either.right(seconds)))

test.each(["0", "0h0m", "-5", "1.5h", "5ms", "m", "1w", "1e3", "9".repeat(400)])("%j is no duration", (text) =>
  expect(Either.isLeft(parseDuration(text))).toBe(true)
)

test("any text is a positive duration, unset or refused, and a printed duration reads back", () => {
  const text = fc.stringOf(fc.constantFrom(..."0123456789smhd .-x"))
  fc.assert(
    fc.property(text, fc.integer({ min: 1, max: 3599 }), (typed, seconds) => {
      expect(Either.getOrElse(parseDuration(typed), () => 1) ?? 1).toBeGreaterThan(0)
      expect(parseDuration(formatDuration(seconds))).toEqual(Either.right(seconds))
    }),
    { seed: 1, numRuns: 500 }
  )
})

test.each([
  ["2027-03-01", "2027-03-01T00:00:00.000000Z"],
  ["2027-03-01 09:30", "2027-03-01T09:30:00.000000Z"],
  ["2027-03-01T00:30:05.1234567+01:00", "2027-02-28T23:30:05.123456Z"],
  ["2027-02-31", undefined],
  ["2027-13-01", undefined],
  ["9999-12-31T23:59:59-05:00", undefined],
  ["01/02/2027", undefined]
])("the time %j is stored as %j", (text, stored) => expect(normalTime(text)).toBe(stored))

test("the version in the source is the package's", () =>
  expect(version).toBe(JSON.parse(readFileSync("package.json", "utf8")).version))

test.each([
  ["a ```b``` c `d` e", "a c e"],
  ["a ````b ``` c```` d", "a d"],
  ["a ```b", "a"]
])("outside code, %j is %j", (text, words) => expect(outsideCode(text).trim().split(/ +/).join(" ")).toBe(words))

test("megabytes of backticks or of accents are read in one pass", () => {
  expect(outsideCode(`a${"`".repeat(100_000)}${`b${"`".repeat(40_000)}`.repeat(100)}`).trim()).toBe("a")
  expect(fold(`E${"\u0301\u0316".repeat(1_000_000)} WORD`)).toMatch(/^é.* word$/s)
})
