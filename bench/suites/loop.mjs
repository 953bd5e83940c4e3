// What an agent does between two jobs, at 10,000 issues: beside the core commands, and as MCP calls.
import { connectMcp } from "../support/mcp.mjs"
import { race, timeCalls } from "../support/processes.mjs"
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

const overMcp = async (tracker) => {
  const client = await connectMcp(tracker)
  const rows = []
  for (const [name, argumentsOf] of Object.entries(toolCalls)) {
    const times = await timeCalls((round) => client.call(name, argumentsOf(round)), { rounds: 300, warmUps: 30 })
    const p50 = judged(`MCP ${name}`, median(times), " ms", { atMost: 5 })
    rows.push({ Tool: name, p50, p95: figure(percentile(times, 0.95), " ms") })
  }
  await client.close()
  return rows
}

export default async () => {
  const local = localTracker(10_000)
  const remote = await servedTracker(localTracker(10_000))
  printTable("Taking work", [...besideCoreCommands("embedded", local), ...besideCoreCommands("remote", remote)])
  printTable("MCP calls through the official client, embedded", await overMcp(local))
}
