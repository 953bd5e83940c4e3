// From just before a comment is written to a parked `await` printing it, and what waiting costs.
import { readFileSync } from "node:fs"
import { setTimeout as sleep } from "node:timers/promises"
import * as ManagedRuntime from "effect/ManagedRuntime"
import { call, layerEmbedded } from "../../dist/lib/chaotic.js"
import { firstOutput, start } from "../support/processes.mjs"
import { figure, judged, median, percentile, printTable } from "../support/report.mjs"
import { localTracker, servedTracker } from "../support/tracker.mjs"

const wakes = 40
const idleSeconds = 6

const park = async (workspace) => {
  const invocation = workspace.chaotic("await", "issue", "APP-1", "--type", "commented", "--json")
  const waiter = start({ ...invocation, env: { ...invocation.env, CHAOTIC_AGENT: "waiter" } })
  await firstOutput(waiter.stderr)
  await sleep(100)
  return waiter
}

const idlePercent = async ({ pid }) => {
  const nanoseconds = () => Number(readFileSync(`/proc/${pid}/schedstat`, "utf8").split(" ")[0])
  const before = nanoseconds()
  await sleep(idleSeconds * 1000)
  return (nanoseconds() - before) / (idleSeconds * 1e7)
}

export default async () => {
  const local = localTracker(1000)
  // A third process writes, which is the longest way round for the server too.
  const writer = ManagedRuntime.make(layerEmbedded({ path: local.store }))
  const comment = () => writer.runPromise(call("comments.create", { issue: "APP-1", content: "Go ahead" }))
  // The writer's first calls load its modules, which is no part of a wake.
  for (let warmUp = 0; warmUp < 5; warmUp++) await comment()
  const rows = []
  for (const [backing, workspace] of [
    ["embedded", local],
    ["our server", await servedTracker(local)]
  ]) {
    const delays = []
    for (let wake = 0; wake < wakes; wake++) {
      const waiter = await park(workspace)
      const began = performance.now()
      const printed = firstOutput(waiter.stdout).then(() => delays.push(performance.now() - began))
      await comment()
      await printed
    }
    const idle = process.platform === "linux" ? await idlePercent(await park(workspace)) : undefined
    rows.push({
      Tracker: backing,
      "Wake, p50": figure(median(delays), " ms"),
      "Wake, p95": judged(`await, ${backing}`, percentile(delays, 0.95), " ms", { atMost: 100 }),
      "Idle, of one core": idle === undefined ? "-" : judged(`idle await, ${backing}`, idle, "%", { atMost: 1 })
    })
  }
  await writer.dispose()
  printTable(`await, over ${wakes} wakes`, rows)
}
