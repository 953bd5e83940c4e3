// What an agent does between two jobs, at 10,000 issues: beside the core commands, and as MCP calls.
import { Client } from "@modelcontextprotocol/sdk/client/index.js"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js"
import { race } from "../support/processes.mjs"
import { figure, judged, median, percentile, printTable } from "../support/report.mjs"
import { coreCommands, localTracker, servedTracker } from "../support/tracker.mjs"

/** How much slower than its nearest core command still counts as being as fast. */
const asFast = 1.15

const besideCoreCommands = (backing, tracker) => {
  const core = coreCommands(100)
  return [
    [["issue", "next"], "start"],
    [["prime"], "ready"]
  ].map(([words, nearest]) => {
    const times = race({ own: tracker.chaotic(...words), core: (round) => tracker.chaotic(...core[nearest](round)) })
    return {
      Command: `${words.join(" ")}, ${backing}`,
      Time: figure(times.own, " ms"),
      Beside: `issue ${nearest}`,
      Ratio: judged(`${words.join(" ")}, ${backing}`, times.own / times.core, "×", { atMost: asFast })
    }
  })
}

const toolCalls = {
  issue_view: (round) => ({ identifier: `APP-${1000 + round}` }),
  issue_ready: () => ({}),
  issue_list: () => ({}),
  issue_create: (round) => ({ title: `Measured issue ${round}` }),
  issue_comment: (round) => ({ identifier: `APP-${1000 + round}`, content: "Reproduced on staging" }),
  issue_next: () => ({}),
  prime: () => ({})
}

const overMcp = async (tracker, { rounds = 300, warmUps = 30 } = {}) => {
  const { argv, cwd, env } = tracker.chaotic("mcp")
  const client = new Client({ name: "bench", version: "1" })
  await client.connect(
    new StdioClientTransport({ command: argv[0], args: argv.slice(1), cwd, env: { HOME: cwd, ...env } })
  )
  const rows = []
  for (const [name, argumentsOf] of Object.entries(toolCalls)) {
    const times = []
    for (let round = 0; round < warmUps + rounds; round++) {
      const began = performance.now()
      const { content } = await client.callTool({ name, arguments: argumentsOf(round) })
      if (round >= warmUps) times.push(performance.now() - began)
      if (content[0].text.startsWith('{"error"')) throw new Error(`${name} failed: ${content[0].text}`)
    }
    const p50 = judged(`MCP ${name}`, median(times), " ms", { atMost: 5 })
    rows.push({ Tool: name, p50, p95: figure(percentile(times, 0.95), " ms") })
  }
  await client.close()
  return rows
}

export default async () => {
  const local = await localTracker(10_000)
  const remote = await servedTracker(await localTracker(10_000))
  printTable("Taking work", [...besideCoreCommands("embedded", local), ...besideCoreCommands("remote", remote)])
  printTable("MCP calls through the official client, embedded", await overMcp(local))
}
