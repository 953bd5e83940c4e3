import { Client } from "@modelcontextprotocol/sdk/client/index.js"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js"
import { expect, onTestFinished } from "vitest"
import { type BuiltOptions, builtPath } from "./built.js"

/** The official client, connected until the test ends. */
export const connectMcp = async (transport) => {
  const client = new Client({ name: "test", version: "1" })
  await client.connect(transport)
  onTestFinished(() => client.close())
  const call = async (name: string, args = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: args })
    expect(content).toHaveLength(1)
    const { text } = content[0]
    return {
      text,
      isError,
      get json() {
        return JSON.parse(text)
      }
    }
  }
  return { client, call }
}

/** Launches a built command as an MCP client would. */
export const launchMcp = (program: string, args: ReadonlyArray<string>, { cwd, env }: BuiltOptions) =>
  connectMcp(
    new StdioClientTransport({
      command: process.execPath,
      args: [builtPath(program), ...args],
      cwd,
      env: { HOME: cwd, ...env },
      stderr: "ignore"
    })
  )

/** What the strictest clients demand of listed tools. */
export const expectStrictSchemas = (tools) => {
  for (const { inputSchema } of tools) {
    expect(inputSchema.type).toBe("object")
    JSON.stringify(inputSchema, (key, value) => {
      expect(key).not.toMatch(/^\$/)
      if (value?.type === "array") expect(value.items).toBeDefined()
      return value
    })
  }
}
