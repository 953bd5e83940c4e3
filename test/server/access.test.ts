import * as Effect from "effect/Effect"
import { expect, test } from "vitest"
import { openApiDocument } from "../../src/server/openapi.js"
import { restRoutes } from "../../src/server/rest/index.js"
import { callers, cases, patternOf } from "../support/api/cases.js"
import { furnishedServer } from "../support/api/furnished.js"

const { send, prepare } = furnishedServer()

test("the table has a row for every route, and for every operation that has no route", async () => {
  const { paths } = await Effect.runPromise(openApiDocument)
  const routed = restRoutes.map(({ spec }) => `/api/ops/${spec.operation}`)
  const served = Object.entries(paths)
    .filter(([path]) => !routed.includes(path))
    .flatMap(([path, methods]) => Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.slice(4)}`))
  const listed = new Set(cases.map(({ line }) => patternOf(line)))
  expect(served.filter((line) => !listed.has(patternOf(line)))).toEqual([])
})

test.each(cases.map((each) => [each.line, each]))("who may %s", async (_, each) => {
  const { line, body, allowed, refusal } = each
  const outcomes = {}
  const expected = {}
  for (const caller of callers) {
    await prepare(each)
    const { status, text } = await send(caller, line, body)
    outcomes[caller] = status < 300 ? "allowed" : status
    const usual = caller === "stranger" ? 401 : typeof refusal === "number" ? refusal : 403
    expected[caller] = allowed.includes(caller) ? "allowed" : (refusal?.[caller] ?? usual)
    if (/^(other|stranger)/.test(caller)) expect(text, caller).not.toContain("private")
  }
  expect(outcomes).toEqual(expected)
})
