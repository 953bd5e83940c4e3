// One call of every group's operations, at each size, through the library, HTTP and MCP.
import { Agent, request } from "node:http"
import { json } from "node:stream/consumers"
import * as ManagedRuntime from "effect/ManagedRuntime"
import { call, layerEmbedded } from "../../dist/lib/chaotic.js"
import { connectMcp } from "../support/mcp.mjs"
import { findPostgres, servedFromPostgres } from "../support/postgres.mjs"
import { timeCalls } from "../support/processes.mjs"
import { judged, median, printTable } from "../support/report.mjs"
import { busyTracker, copyOf, servedTracker } from "../support/tracker.mjs"
import { sizes, workloads } from "../support/workloads.mjs"

const agent = new Agent({ keepAlive: true })

const overHttp = ({ url, key, server, drop }) => ({
  send: ([name, input]) =>
    new Promise((settle, reject) => {
      request(
        `${url}/api/ops/${name}`,
        { method: "POST", agent, headers: { authorization: `Bearer ${key}` } },
        (response) => json(response).then(response.statusCode === 200 ? settle : reject)
      ).end(JSON.stringify({ input, session: { project: "APP" } }))
    }),
  close: async () => {
    server.kill()
    await drop?.()
  }
})

const interfaces = {
  Library: (local) => {
    const library = ManagedRuntime.make(layerEmbedded({ path: copyOf(local).store }))
    return { send: (operation) => library.runPromise(call(...operation)), close: () => library.dispose() }
  },
  HTTP: async (local) => overHttp(await servedTracker(copyOf(local))),
  MCP: async (local) => {
    const client = await connectMcp(copyOf(local))
    return { spelling: "tool", send: (tool) => client.call(...tool), close: client.close, target: { atMost: 5 } }
  },
  ...(findPostgres() && { "HTTP, on PostgreSQL": async (local) => overHttp(await servedFromPostgres(local)) })
}

export default async () => {
  const trackers = sizes.map(busyTracker)
  for (const [through, open] of Object.entries(interfaces)) {
    const rows = new Map()
    for (const [index, local] of trackers.entries()) {
      const { send, close, spelling = "operation", target = {} } = await open(local)
      const offered = workloads.filter(({ at }) => at(0)[spelling])
      // A process that has only just started is timed by the suites of whole commands.
      await timeCalls((round) => send(offered[round % 4].at(0)[spelling]), { rounds: 0, warmUps: 1000 })
      for (const { name, at } of offered) {
        const p50 = median(await timeCalls((round) => send(at(round)[spelling]), { rounds: 30, warmUps: 10 }))
        const size = `${sizes[index].toLocaleString("en")} issues`
        rows.set(name, {
          Call: name,
          ...rows.get(name),
          [size]: judged(`${name}, ${through}, ${size}`, p50, " ms", target)
        })
      }
      await close()
    }
    printTable(`${through}, p50`, [...rows.values()])
  }
}
