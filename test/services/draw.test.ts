import * as Effect from "effect/Effect"
import * as fc from "effect/FastCheck"
import widthOf from "fast-string-width"
import { expect, test } from "vitest"
import { block, bold, line, table } from "../../src/schemas/view.js"
import { draw, harmlessJson } from "../../src/services/draw.js"

const drawn = (view, columns?: number, colour = false) => Effect.runPromise(draw({ colour, columns }, view))
const rows = (titles: Array<string>) => table(titles, { "TITLE~": (title) => title, END: () => "|" })

test("columns line up by display width, and a cut never splits a cluster", async () => {
  expect(await drawn(rows(["ログインできません", "🇯🇵🇯🇵🇯🇵🇯🇵🇯🇵🇯🇵", "plain and long text", "é"]), 15)).toEqual([
    "TITLE       END",
    "ログイン…   |",
    "🇯🇵🇯🇵🇯🇵🇯🇵…   |",
    "plain and…  |",
    "é           |"
  ])
})

test("any table fits its terminal, and nothing is cut in a pipe", async () => {
  const title = fc
    .array(fc.constantFrom("a", "語", "👨‍👩‍👧", "e\u0301", "🇫🇷", " ", "\u001b[2J", "\n"), { maxLength: 40 })
    .map((parts) => `${parts.join("")}x`)
  await fc.assert(
    fc.asyncProperty(fc.array(title, { minLength: 1 }), fc.integer({ min: 13, max: 80 }), async (titles, columns) => {
      const [header, ...lines] = await drawn(rows(titles), columns)
      expect(widthOf(header)).toBeLessThanOrEqual(columns)
      expect(lines.map((text) => widthOf(text))).toEqual(titles.map(() => widthOf(header) - 2))
      expect((await drawn(rows(titles))).join("")).not.toContain("…")
    }),
    { seed: 2, numRuns: 60 }
  )
})

test("users' text cannot move the cursor, forge a line or reorder text", async () => {
  const hostile = "a\u001b[31m\u009b\rb\u202e\nc [/api] list[int]"
  expect(await drawn([line(bold(hostile)), block("one\r\n\ttwo\u0007", 2)], undefined, true)).toEqual([
    "\u001b[1ma\uFFFD[31m\uFFFD\uFFFDb\uFFFD c [/api] list[int]\u001b[0m",
    "  one\n  \ttwo\uFFFD"
  ])
  expect(harmlessJson(hostile)).toMatch(/^[ -~]+$/)
  expect(JSON.parse(harmlessJson(hostile))).toBe(hostile)
})

test("a table that cannot be squeezed in leaves out its middle columns, and says so", async () => {
  const same = (text: string) => text
  const wide = table(["in_progress"], {
    ID: () => "APP-1",
    STATUS: same,
    PRIORITY: same,
    TYPE: same,
    "TITLE~": (text) => text.repeat(3)
  })
  expect(await drawn(wide, 52)).toEqual([
    "ID     STATUS       PRIORITY     TITLE",
    "APP-1  in_progress  in_progress  in_progressin_prog…",
    "No room for TYPE."
  ])
})
