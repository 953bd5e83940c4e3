import { expect, it } from "vitest"
import { makeDates } from "../../../src/services/chaotic/transfer/dates.js"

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
