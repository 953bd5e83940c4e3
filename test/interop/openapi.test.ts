import { readFileSync } from "node:fs"
import Ajv from "ajv/dist/2020.js"
import addFormats from "ajv-formats"
import { describe, expect, test } from "vitest"
import { patternOf, routeCases } from "../support/api/cases.js"
import { furnishedServer } from "../support/api/furnished.js"
import { request } from "../support/http.js"

const original = JSON.parse(readFileSync(new URL("../../../shared/chaotic/openapi.json", import.meta.url), "utf8"))

const operations = new Map(
  Object.entries(original.paths)
    .filter(([path]) => path.startsWith("/api/") && path !== "/api/version")
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => [
        patternOf(`${method.toUpperCase()} ${path.slice(4)}`),
        operation
      ])
    )
)

// The original sends every key of a schema, null or not, and its clients count on that.
const schemas = Object.entries(original.components.schemas).map(([name, schema]) => [
  name,
  schema.properties && /(Response|Item|Created|Report)$/.test(name)
    ? { ...schema, required: Object.keys(schema.properties) }
    : schema
])
const ajv = addFormats(new Ajv({ strict: false, allErrors: true }))
ajv.addSchema({ components: { schemas: Object.fromEntries(schemas) } }, "original")
const faultsIn = (schema, value) =>
  ajv.validate(JSON.parse(JSON.stringify(schema).replaceAll('"#/', '"original#/')), value) ? "" : ajv.errorsText()

const { send, prepare, origin } = furnishedServer()
const unknownId = "00000000-0000-4000-8000-000000000000"

test("every operation of the original's has a case", () => {
  expect(new Set(routeCases.map(({ line }) => patternOf(line)))).toEqual(new Set(operations.keys()))
})

test("/health and /api/version have the original's keys", async () => {
  expect((await request(origin(), "GET /health")).body).toMatchObject({
    status: "healthy",
    db: "ok",
    git_sha: "unknown"
  })
  const keys = "git_sha git_sha_short git_commit_time git_dirty start_time bundle_hash css_hash app_version".split(" ")
  expect(Object.keys((await request(origin(), "GET /api/version")).body)).toEqual(expect.arrayContaining(keys))
})

describe.each(routeCases.map((each) => [each.line, each]))("%s", (_, each) => {
  const { line, body, allowed } = each
  const [caller] = allowed
  const operation = operations.get(patternOf(line))

  test("answers with the original's status and schema", async () => {
    await prepare(each)
    const [status, { content }] = Object.entries(operation.responses).find(([status]) => status.startsWith("2"))
    const answer = await send(caller, line, body)
    expect(answer.status, answer.text).toBe(Number(status))
    if (content) expect(faultsIn(content["application/json"].schema, answer.body)).toBe("")
    else expect(answer.text).toBe("")
    // An empty list would fit any schema.
    expect(answer.body).not.toEqual([])
  })

  const inPath = [...line.replace(/\?.*/, "").matchAll(/\{(\w+)\}/g)].map(([, name]) => name)
  const missing = (name) => ({ [name]: name === "version" ? "99" : unknownId })

  test.runIf(inPath.length > 0)("is 404 for what does not exist", async () => {
    for (const name of inPath) {
      await prepare(each)
      const answer = await send(caller, line, body, missing(name))
      // The original does not say whether a team exists, except on these routes.
      const isTold = name !== "team" || /\{team\}(\/agents)?$|^POST .*invitations$/.test(line)
      expect([name, answer.status, typeof answer.body?.detail]).toEqual([name, isTold ? 404 : 403, "string"])
    }
  })

  const bodySchema = operation.requestBody?.content["application/json"].schema
  const fields = Object.keys(original.components.schemas[bodySchema?.$ref?.split("/").pop()]?.properties ?? {})
  const inQuery = operation.parameters?.filter((parameter) => parameter.in === "query") ?? []
  const nowhere = Object.assign({}, ...inPath.map(missing))

  test.runIf(fields.length > 0)(
    "checks every field of the body, after the credential and before all else",
    async () => {
      await prepare(each)
      for (const field of fields) {
        const bad = { ...body, [field]: [[]] }
        const answer = await send("otherTeam", line, bad, nowhere)
        expect([field, answer.status, answer.body.detail[0]?.loc?.slice(0, 2)]).toEqual([field, 422, ["body", field]])
        expect(Object.keys(answer.body.detail[0])).toEqual(["loc", "msg"])
        expect((await send("stranger", line, bad)).status).toBe(allowed.includes("stranger") ? 422 : 401)
      }
    }
  )

  test.runIf(inQuery.length > 0)("checks every parameter of the query, after the credential", async () => {
    await prepare(each)
    for (const { name, required, schema } of inQuery) {
      const isText = !/"(integer|boolean|\$ref|enum|pattern)"/.test(JSON.stringify(schema))
      const [route, query] = line.split("?")
      const others = query?.split("&").filter((pair) => !pair.startsWith(`${name}=`)) ?? []
      // NUL is the one text that no parameter takes.
      for (const given of [[`${name}=${isText ? "%00" : "nonsense"}`], ...(required ? [[]] : [])]) {
        const bad = `${route}?${[...others, ...given].join("&")}`
        const answer = await send(caller, bad, body)
        expect([bad, answer.status, answer.body.detail?.[0]?.loc?.slice(0, 2)]).toEqual([bad, 422, ["query", name]])
        expect((await send("stranger", bad, body)).status).toBe(401)
      }
    }
  })
})
