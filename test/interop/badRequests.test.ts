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

const texts = ["", "\0", `\ud800%_\\'"*`, "__proto__", "x".repeat(3000), "{child}"]
const byType = {
  string: [...texts, "9999-12-31T23:59:59-23:59"],
  integer: [-1, 0, 2 ** 31 - 1, 1e21],
  array: [[], [null], ["{child}", "{child}"]]
}

/** Values of the wrong type, and those of the right one that get past a schema or stand at its edge. */
const badValues = (schema = { type: "string" }) => {
  const text = JSON.stringify(schema)
  const types = /"(enum|properties)"/.test(text) ? [] : Object.keys(byType).filter((type) => text.includes(`"${type}"`))
  return [null, { toString: 1 }, ...types.flatMap((type) => byType[type])]
}

const inUrl = (value) =>
  value === "{child}"
    ? value
    : encodeURIComponent(typeof value === "string" ? value.toWellFormed() : JSON.stringify(value))

const bodies = ["", "{", "[]", '{"__proto__":{"input":1}}']

/** The value with one part of it, at any depth, replaced. The schema adds the fields that the value leaves out. */
function* spoiled(value, schema?) {
  if (typeof value !== "object" || value === null) return
  for (const key of new Set([...Object.keys(value), ...Object.keys(schema?.properties ?? {})])) {
    for (const bad of [...badValues(schema?.properties?.[key]), ...spoiled(value[key], schema?.properties?.[key])]) {
      yield Array.isArray(value) ? value.with(Number(key), bad) : { ...value, [key]: bad }
    }
  }
}

function* badRequests({ line, body }) {
  const { parameters = [], requestBody } = described.get(patternOf(line))
  for (const [placeholder] of line.matchAll(/\{\w+\}/g)) {
    for (const bad of [...texts.map(inUrl), "%ff"]) yield [line.replace(placeholder, bad), body]
  }
  for (const { name, schema } of parameters.filter((parameter) => parameter.in === "query")) {
    for (const bad of badValues(schema)) yield [`${line}${line.includes("?") ? "&" : "?"}${name}=${inUrl(bad)}`, body]
  }
  if (!requestBody) return
  for (const bad of [...bodies, ...spoiled(body ?? {}, requestBody.content["application/json"]?.schema)])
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
