import * as Effect from "effect/Effect"
import { describe, expect, test } from "vitest"
import { openApiDocument } from "../../src/server/openapi.js"
import { cases, patternOf } from "../support/api/cases.js"
import { furnishedServer } from "../support/api/furnished.js"
import { postgresUrl } from "../support/backings.js"

const { paths } = await Effect.runPromise(openApiDocument)
const described = new Map(
  Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => [
      patternOf(`${method.toUpperCase()} ${path.slice(4)}`),
      operation
    ])
  )
)

const texts = ["", "\0", "\ud800", `%_\\'"*`, "__proto__", "x".repeat(3000), "9999-12-31T23:59:59-23:59", "{child}"]
const values = [
  ...texts,
  null,
  true,
  -1,
  0,
  0.5,
  2 ** 31 - 1,
  1e21,
  [],
  [null],
  ["{child}", "{child}"],
  { toString: 1 }
]
const inUrls = [
  ...texts.map((text) => encodeURIComponent(text.toWellFormed())),
  "{child}",
  "%ff",
  "%",
  "-1",
  "2147483647"
]
const bodies = ["", "{", "null", "[]", '"text"', '{"__proto__":{"input":1}}', '{"input":null}', '{"input":[]}']

/** The value with one part of it, at any depth, replaced. The schema adds the fields that the value leaves out. */
function* spoiled(value, schema?) {
  if (typeof value !== "object" || value === null) return
  for (const key of new Set([...Object.keys(value), ...Object.keys(schema?.properties ?? {})])) {
    for (const bad of [...values, ...spoiled(value[key], schema?.properties?.[key])]) {
      yield Array.isArray(value) ? value.with(Number(key), bad) : { ...value, [key]: bad }
    }
  }
}

function* badRequests({ line, body }) {
  const { parameters = [], requestBody } = described.get(patternOf(line))
  for (const bad of inUrls) {
    for (const [placeholder] of line.matchAll(/\{\w+\}/g)) yield [line.replace(placeholder, bad), body]
    for (const { name } of parameters.filter((parameter) => parameter.in === "query")) {
      yield [`${line}${line.includes("?") ? "&" : "?"}${name}=${bad}`, body]
    }
  }
  if (!requestBody) return
  for (const bad of [...bodies, ...spoiled(body ?? {}, requestBody.content["application/json"].schema)])
    yield [line, bad]
}

// On PostgreSQL nothing is put back between cases, so what destroys the most comes last.
const depth = ({ line }) => (line.startsWith("DELETE") ? line.split("/").length : 99)
const inOrder = cases.toSorted((a, b) => depth(b) - depth(a))

describe.each(postgresUrl ? ["sqlite", "postgres"] : ["sqlite"])("on %s", (backing) => {
  const { send, prepare } = furnishedServer(backing)

  test.each(inOrder.map((each) => [each.line, each]))("no bad request to %s is a server error", async (_, each) => {
    await prepare(each)
    const failures = []
    for (const [line, body] of badRequests(each)) {
      const { status, text, body: answer } = await send(each.allowed[0] ?? "owner", line, body)
      const isExplained = status < 400 || answer?.detail !== undefined
      if (status >= 500 || !isExplained)
        failures.push(`${status} ${text} <- ${line} ${JSON.stringify(body)}`.slice(0, 500))
    }
    expect(failures).toEqual([])
  })
})
