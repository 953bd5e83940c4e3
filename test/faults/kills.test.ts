import { setTimeout as delay } from "node:timers/promises"
import Sqlite from "better-sqlite3"
import * as fc from "effect/FastCheck"
import { expect, test } from "vitest"
import { initialised } from "../support/chaotic.js"

/** WORKGATE_KILLS=500 runs the long form, which is 1,000 kills in all. */
const kills = Number(process.env.WORKGATE_KILLS ?? 8)
const moments = fc.sample(fc.integer({ min: 0, max: 1000 }).noBias(), { seed: 9, numRuns: kills }).map((n) => n / 1000)
const options = { timeout: 120_000 + kills * 3000 }

/** Every acknowledged issue is there, and every issue is there whole, with its number, event, revision and search text. */
const expectSound = (store: string, acknowledged: ReadonlyArray<string>) => {
  const db = new Sqlite(store)
  const value = (query: string) => db.prepare(query).pluck().get()
  expect([value("pragma integrity_check"), db.pragma("foreign_key_check")]).toEqual(["ok", []])
  const stored = new Set(db.prepare("select id from issues").pluck().all())
  expect(acknowledged.filter((id) => !stored.has(id))).toEqual([])
  const parts = [
    "max(number) from issues",
    "count(*) from events",
    "count(*) from issue_revisions",
    "count(*) from issue_search"
  ]
  expect(parts.map((part) => value(`select ${part}`))).toEqual(parts.map(() => stored.size))
  db.close()
}

test("writers killed at random lose no acknowledged write", options, async () => {
  const { start, store } = await initialised()
  const create = () => start("issue create Work --json --description -", { stdin: "some words ".repeat(5000) })
  const acknowledged = []
  for (const moment of moments) {
    // An undisturbed run shows how long one takes just now; the write is near its end.
    const began = performance.now()
    acknowledged.push((await create().done).json.id)
    const victim = create()
    await delay((performance.now() - began) * (0.6 + moment * 0.45))
    victim.child.kill("SIGKILL")
    const [, id] = /"id": "(.+?)"/.exec((await victim.done).stdout) ?? []
    if (id) acknowledged.push(id)
  }
  expectSound(store, acknowledged)
})

test("a server killed at random loses no acknowledged write", options, async () => {
  const { serve, json, store } = await initialised()
  const headers = { authorization: `Bearer ${(await json("auth keys create test")).key}` }
  const body = JSON.stringify({ input: { project: "APP", title: "Work" } })
  const acknowledged = []
  for (const moment of moments) {
    const server = await serve()
    const create = async () => {
      const { id } = await (
        await fetch(`${server.url}/api/ops/issues.create`, { method: "POST", headers, body })
      ).json()
      acknowledged.push(id)
    }
    await create()
    const untilItDies = async () => {
      for (;;) await create()
    }
    const writers = Promise.allSettled([untilItDies(), untilItDies(), untilItDies()])
    await delay(moment * 60)
    server.child.kill("SIGKILL")
    await Promise.all([writers, server.done])
  }
  expectSound(store, acknowledged)
})
