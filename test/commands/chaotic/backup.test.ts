import { readdirSync, rmSync, statSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import Database from "better-sqlite3"
import * as Effect from "effect/Effect"
import { expect, it } from "vitest"
import { openStore } from "../../../src/engine/store/open.js"
import { asAgent, atTerminal, initialised } from "../../support/chaotic.js"

const titles = async (workspace) => (await workspace.json("issue list")).map(({ title }) => title).sort()

const backedUp = async () => {
  const workspace = await initialised()
  await workspace.json("issue create before")
  const backup = await workspace.json("backup")
  await workspace.json("issue create after")
  return { ...workspace, backup }
}

it("keeps the newest backups, private and stamped", async () => {
  const { json } = await initialised()
  const made = []
  for (let n = 0; n < 4; n++) made.unshift(await json("backup --keep 2"))
  expect((await json("backup --list")).map(({ path }) => path)).toEqual([made[0].path, made[1].path])
  expect(made[0]).toMatchObject({ stamp: expect.stringMatching(/^\d{8}-\d{6}/), removed: [made[2].path] })
  expect(statSync(made[0].path).mode & 0o777).toBe(0o600)
})

it("copies only what is committed while another process holds the write lock, and overwrites nothing", async () => {
  const { json, run, store, cwd } = await backedUp()
  const writer = new Database(store).exec("begin immediate; update issues set title = 'uncommitted'")
  await json("backup -o copy.db")
  writer.close()
  expect(await titles({ json: (words) => json(words, { env: { CHAOTIC_STORE: join(cwd, "copy.db") } }) })).toEqual([
    "after",
    "before"
  ])
  expect((await run(["--json", "backup", "-o", store])).json.code).toBe("already_exists")
})

it("restores under an open connection, reuses no number or cursor, and can be undone", async () => {
  const workspace = await backedUp()
  const other = new Database(workspace.store)
  const cursor = other.prepare("select max(seq) from events").pluck()
  const seen = cursor.get()
  expect((await workspace.run("--json restore latest", atTerminal)).json.code).toBe("confirmation_required")

  const { replaced } = await workspace.json(`restore ${workspace.backup.stamp} --yes`, atTerminal)
  expect(other.prepare("select title from issues").pluck().all()).toEqual(["before"])
  expect(other.pragma("journal_mode", { simple: true })).toBe("wal")
  expect(cursor.get()).toBe(seen)
  other.close()
  expect((await workspace.json("issue create next")).identifier).toBe("APP-3")

  await workspace.json(["restore", replaced, "--yes"], atTerminal)
  expect(await titles(workspace)).toEqual(["after", "before"])
})

it("restores only for a person, since an old backup lacks the gates set since", async () => {
  const workspace = await backedUp()
  const withKey = (CHAOTIC_API_KEY) => ({ env: { CHAOTIC_API_KEY } })
  const { api_key: agentsKey } = await workspace.json("agent create builder")
  for (const caller of [{}, { ...asAgent("bot"), ...atTerminal }, withKey(agentsKey)]) {
    for (const flags of [[], ["--store", workspace.store]]) {
      const { json } = await workspace.run(["restore", "latest", "--yes", "--json", ...flags], caller)
      expect(json.code).toBe("person_required")
    }
  }
  expect(await titles(workspace)).toEqual(["after", "before"])

  await workspace.json("restore latest --yes", withKey((await workspace.json("auth keys create script")).key))
  expect(await titles(workspace)).toEqual(["before"])
})

it("waits for a write in progress, and keeps it in the replaced copy", async () => {
  const workspace = await backedUp()
  const writer = new Database(workspace.store).exec("begin immediate; update issues set title = 'late'")
  const restoring = workspace.json("restore latest --yes", atTerminal)
  await expect.poll(() => readdirSync(dirname(workspace.store)).join()).toContain(".restoring-")
  writer.exec("commit").close()
  const kept = new Database((await restoring).replaced)
  expect(kept.prepare("select title from issues").pluck().all()).toEqual(["late", "late"])
  kept.close()
  expect(await titles(workspace)).toEqual(["before"])
})

it.each([
  ["damaged", (store) => writeFileSync(store, "not a database".repeat(100)), expect.any(String)],
  ["missing", (store) => rmSync(store), null]
])("restores a store that is %s", async (_, harm, replaced) => {
  const workspace = await backedUp()
  harm(workspace.store)
  expect(await workspace.json("restore latest --yes")).toMatchObject({ replaced })
  expect(await titles(workspace)).toEqual(["before"])
})

it("makes a process that still has a replaced file open refuse, instead of writing where nobody reads", async () => {
  const workspace = await backedUp()
  const refusal = await Effect.gen(function* () {
    const { write, driver } = yield* openStore({ path: workspace.store }, { create: false })
    rmSync(workspace.store)
    yield* Effect.promise(() => workspace.json("restore latest --yes"))
    return yield* Effect.flip(write(driver.sql`update issues set title = 'lost'`))
  }).pipe(Effect.scoped, Effect.runPromise)
  expect(refusal).toMatchObject({ code: "store_error", hint: expect.stringContaining("Restart") })
  expect(await titles(workspace)).toEqual(["before"])
})

it("refuses what is not a backup, and leaves the store alone", async () => {
  const workspace = await backedUp()
  writeFileSync(join(workspace.cwd, "notes.txt"), "hello".repeat(100))
  writeFileSync(join(workspace.cwd, "empty.db"), "")
  new Database(join(workspace.cwd, "other.db")).exec("create table t (x)").close()
  for (const file of ["notes.txt", "empty.db", "other.db"]) {
    expect((await workspace.run(`--json restore ${file} --yes`, atTerminal)).json.code).toBe("bad_backup")
  }
  expect((await workspace.run("--json restore 20200101-000000 --yes")).json.code).toBe("not_found")
  expect(await titles(workspace)).toEqual(["after", "before"])
})
