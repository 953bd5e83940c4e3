import { mkdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as fc from "effect/FastCheck"
import { describe, expect, test } from "vitest"
import { survey } from "../../src/engine/transfer/issues/survey.js"
import { reading } from "../../src/engine/transfer/lines.js"
import { makeWorld } from "../support/backings.js"
import { busyWorld, exported, imported, importedFrom, prepared } from "../support/exports.js"
import { temporaryFolder } from "../support/folders.js"
import { fuzzing, mutatedData, mutatedText, runs, soup } from "../support/fuzz.js"
import { backlogTask, beads, csv, github, jira, linear, task } from "../support/otherTrackers.js"
import { filled } from "../support/sizes.js"
import { jsonLines } from "../support/transfer.js"

const run = (effect) => Effect.runPromise(Effect.scoped(effect))

const expectClear = ({ code, message, hint }) =>
  expect({ code, message, hint }).toEqual({
    code: expect.stringMatching(/^(bad_file|already_exists)$/),
    message: expect.stringContaining("Nothing was imported"),
    hint: expect.stringMatching(/\w/)
  })

/** What happens before the store is touched, which is quick enough for many runs. */
const isReadOrRefused = Effect.fnUntraced(
  function* (path: string) {
    const { file, format, remarks } = yield* prepared(path)
    if (format !== "workgate") yield* reading((signal) => survey(file, remarks, signal))
  },
  Effect.catchAll((error) => Effect.sync(() => void expectClear(error)))
)

/** Either the file is refused and leaves no trace, or all that it brought can be shown, repeated and moved on. */
const isImportedOrRefused = Effect.fnUntraced(function* (path: string) {
  const world = yield* makeWorld("embedded")
  const before = yield* exported(world, { what: "store" })
  const outcome = yield* Effect.either(importedFrom(world, path))
  if (Either.isLeft(outcome)) {
    expectClear(outcome.left)
    return void expect(yield* exported(world, { what: "store" })).toBe(before)
  }
  const { call } = world.owner
  for (const { identifier } of (yield* call("issues.list", {})).items) yield* call("issues.show", { issue: identifier })
  expect(yield* importedFrom(world, path)).toMatchObject({ created: 0 })
  const text = yield* exported(world)
  const copy = yield* makeWorld("embedded")
  yield* imported(copy, text)
  if (outcome.right.records === undefined) expect(yield* exported(copy)).toBe(text)
  yield* world.issue("Next")
})

const folder = temporaryFolder()

/** Writes a file, and gives what to import: the file, or for a task its folder. */
const saved = (name: string, text: string) => {
  mkdirSync(join(folder, "tasks"), { recursive: true })
  writeFileSync(join(folder, name), text)
  return name.endsWith(".md") ? folder : join(folder, name)
}

const holdsFor = (check, name: string, files: fc.Arbitrary<string>, count: number) =>
  fc.assert(
    fc.asyncProperty(files, (text) => run(check(saved(name, text)))),
    { ...runs(count), endOnFailure: true }
  )

const damaged = (valid, print, words: ReadonlyArray<string>) =>
  fc.oneof({ arbitrary: mutatedData(valid).map(print), weight: 2 }, mutatedText(fc.constant(print(valid)), words))

const asLines = (records) => jsonLines(...records)
const asTable = (rows) =>
  csv(rows.map((row) => [row].flat().map((cell) => (typeof cell === "string" ? cell : (JSON.stringify(cell) ?? "")))))
const jsonWords = ["null", "[]", "{}", '"title":', '"number":', '"format":"workgate"', "\\u0000", "\\ud800"]
const tableWords = ["Title", "Status", "ID", "Parent", "Done", "31/12/25", "|", '""']

const yamlWords = ["---\n", "\n  - ", ": ", "\nlabels: &a [*a]\n", "\n? [a]\n", "!!binary ", "<!-- COMMENTS:END -->"]

describe.each([
  ["beads", "input", damaged(beads, asLines, jsonWords)],
  ["GitHub", "input", damaged(github, JSON.stringify, jsonWords)],
  ["Linear", "input", damaged(linear, asTable, tableWords)],
  ["Jira", "input", damaged(jira, asTable, [...tableWords, "{code}", "{{", "[~"])],
  ["Backlog.md", "tasks/one.md", mutatedText(fc.constant(backlogTask), yamlWords)]
])("a damaged file of %s", (_, name, files) => {
  test("is read or refused", fuzzing, () => holdsFor(isReadOrRefused, name, files, 100))
  test("is imported whole or not at all", fuzzing, () => holdsFor(isImportedOrRefused, name, files, 4))
})

test("any text is read or refused", fuzzing, () =>
  holdsFor(isReadOrRefused, "input", fc.oneof(soup(jsonWords), soup(tableWords)), 200)
)

test("a damaged export of ours is imported whole or not at all", fuzzing, async () => {
  const text = await run(Effect.flatMap(busyWorld("embedded"), exported))
  const records = text.trim().split("\n").map(JSON.parse)
  await holdsFor(isImportedOrRefused, "input", damaged(records, asLines, jsonWords), 25)
})

// Read in quadratic time, any of these would outlast the test by minutes.
const much = (piece: string) => filled(piece, 1_000_000)
const onGitHub = (fields: object) => JSON.stringify([{ number: 1, title: "T", ...fields }])
const comments = (text: string) => task("title: T", `<!-- COMMENTS:BEGIN -->\n${text}<!-- COMMENTS:END -->`)

test.each([
  ["front matter that never ends", "tasks/one.md", () => `---${much("\n")}`],
  ["names with no end", "tasks/one.md", () => task(`assignee:${much(" @")}"`)],
  ["comments that only begin", "tasks/one.md", () => task("title: T", filled("<!-- COMMENTS:BEGIN -->", 4e6))],
  ["comments with no text", "tasks/one.md", () => comments(much("a: b\n"))],
  ["a long address", "input", () => onGitHub({ url: much("x") })],
  ["a label of punctuation", "input", () => onGitHub({ labels: [`x${much("-")}`] })],
  ["a status of accents", "input", () => onGitHub({ state: `e${much("\u0301\u0316")}` })],
  ["an estimate of accents", "input", () => `Title,Estimate\nT,e${much("\u0301\u0316")}\n`],
  ["unclosed markup", "input", () => `Summary,Issue key,Description\nT,A-1,${["{{", "[~", "*a "].map(much).join("")}\n`]
])("a megabyte of %s is read in one pass", (_, name, text) => run(isReadOrRefused(saved(name, text()))))
