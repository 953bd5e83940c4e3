import { readFileSync } from "node:fs"
import { describe, expect, test } from "vitest"
import { definition } from "../../src/mcp/chaotic/definition.js"

const path = new URL("../../../shared/chaotic/mcp-tools.json", import.meta.url)

/** The original spells an optional argument as "this or null". */
const essence = ({ anyOf, default: fallback, ...own }) => {
  const { type, enum: choices, items, minimum, maximum } = anyOf?.[0] ?? own
  const kept = { type, enum: choices, items, minimum, maximum, default: fallback ?? undefined }
  return JSON.parse(JSON.stringify(kept))
}

describe("the original's MCP tools", () => {
  test.each(["stdio", "http"] as const)("are all here with the same arguments, over %s", (transport) => {
    const { tools, httpOnlyParameters } = JSON.parse(readFileSync(path, "utf8"))
    for (const [name, { inputSchema }] of Object.entries(tools)) {
      const theirs = { ...inputSchema.properties, ...(transport === "http" && httpOnlyParameters[name]) }
      const ours = definition(transport).tools[name].inputSchema()
      const expected = Object.fromEntries(Object.entries(theirs).map(([key, schema]) => [key, essence(schema)]))
      expect(ours.properties, name).toMatchObject(expected)
      expect(ours.required ?? [], name).toEqual(inputSchema.required ?? [])
      expect("team" in ours.properties, name).toBe("team" in theirs)
    }
  })
})
