import { Client } from "@modelcontextprotocol/sdk/client/index.js"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js"

/** The official client, connected to `chaotic mcp` in a workspace. A tool's failure is thrown. */
export const connectMcp = async (tracker) => {
  const { argv, cwd, env } = tracker.chaotic("mcp")
  const client = new Client({ name: "bench", version: "1" })
  await client.connect(
    new StdioClientTransport({ command: argv[0], args: argv.slice(1), cwd, env: { HOME: cwd, ...env } })
  )
  return {
    call: async (name, input) => {
      const { content, isError } = await client.callTool({ name, arguments: input })
      if (isError || content[0].text.startsWith('{"error"')) throw new Error(`${name} failed: ${content[0].text}`)
    },
    close: () => client.close()
  }
}
