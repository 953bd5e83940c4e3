import * as Either from "effect/Either"
import * as fc from "effect/FastCheck"
import { expect, it } from "vitest"
import { normalTime } from "../../../src/schemas/chaotic/fields.js"
import { makeDates } from "../../../src/services/chaotic/transfer/dates.js"
import { fuzzing, mutatedText, runs, soup } from "../../support/fuzz.js"

const read = (text: string) => makeDates(undefined).read("line 1", "date", text)

it.each([
  ["2025-06-03", "2025-06-03T00:00"],
  ["2025/6/3 9:05", "2025-06-03T09:05"],
  ["2025-06-03 09:05:00 UTC", "2025-06-03T09:05"],
  ["2025-06-03 09:05:00.5 -0230", "2025-06-03T11:35"],
  ["Tue May 14 2024 08:53:33 GMT+0000 (GMT+00:00)", "2024-05-14T08:53"],
  ["22/Sep/25 12:26 AM", "2025-09-22T00:26"],
  ["23/Jul/2026 12:36 PM", "2026-07-23T12:36"],
  ["02/dic/25 2:15 p. m.", "2025-12-02T14:15"],
  ["02/Mär/25 14:15", "2025-03-02T14:15"],
  ["07/10월/26 8:41 오후", "2026-10-07T20:41"],
  ["March 3rd, 2025 at 4:00pm", "2025-03-03T16:00"],
  ["03.04.2025", "2025-04-03T00:00"],
  ["4/25/25", "2025-04-25T00:00"]
])("reads %s", (text, expected) => expect(read(text).slice(0, 16)).toBe(expected))

it.each(["2025-02-31", "31/31/2025", "45000", "May 2025", "3 Foo 2025", "2025-06-03 25:00", "2025-06-03 10:00 PST"])(
  "refuses %s",
  (text) => expect(() => read(text)).toThrow(`cannot read "${text}"`)
)

const moment = fc
  .integer({ min: 0, max: 100 * 365 * 1440 })
  .noBias()
  .map((minutes) => new Date(minutes * 60_000))
const inWords = (locale: string, options: Intl.DateTimeFormatOptions) =>
  new Intl.DateTimeFormat(locale, { ...options, timeStyle: "short", timeZone: "UTC" }).format
const spelling = fc.constantFrom(
  (date: Date) => date.toISOString(),
  (date: Date) => date.toUTCString(),
  (date: Date) => date.toString(),
  inWords("en-US", { dateStyle: "medium" }),
  inWords("en-GB", { dateStyle: "full" }),
  inWords("de", { dateStyle: "short" }),
  inWords("fr", { dateStyle: "medium" }),
  inWords("ja", { dateStyle: "short" })
)

it("reads back any time as it is commonly written", fuzzing, () =>
  fc.assert(
    fc.property(moment, spelling, (date, spell) => void expect(new Date(read(spell(date)))).toEqual(date)),
    runs(300)
  )
)

it("makes any text a real time, or refuses it by its row", fuzzing, () => {
  const words = ["2025", "03", "31", "99", "Sep", "10월", "12:30", "pm", "+0530", "GMT", "T", "(", ")"]
  const written = fc.tuple(moment, spelling).map(([date, spell]) => spell(date))
  fc.assert(
    fc.property(fc.oneof(soup(words), mutatedText(written, words)), (text) => {
      const time = Either.try(() => read(text))
      if (Either.isRight(time)) expect(normalTime(time.right)).toBe(time.right)
      else expect(time.left).toMatchObject({ code: "bad_file", details: { row: "line 1" } })
    }),
    runs(1000)
  )
})
