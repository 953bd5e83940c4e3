import { randomBytes } from "node:crypto"
import { join } from "node:path"
import pg from "pg"
import { run, scratchFolder } from "./processes.mjs"
import { skipped } from "./report.mjs"
import { ownersKey, servedTracker } from "./tracker.mjs"

const serverUrl = process.env.WORKGATE_TEST_POSTGRES

export const findPostgres = () => serverUrl || skipped("PostgreSQL", "WORKGATE_TEST_POSTGRES is not set")

const execute = async (url, statement) => {
  const client = new pg.Client(url)
  await client.connect()
  await client.query(statement).finally(() => client.end())
}

/** Moves a local tracker's contents to a new database, and serves that. `drop` removes the database. */
export const servedFromPostgres = async (local) => {
  const name = `bench_${randomBytes(6).toString("hex")}`
  const [url, file] = [new URL(`/${name}`, serverUrl).href, join(scratchFolder(), "all.jsonl")]
  const key = ownersKey(local)
  await execute(serverUrl, `create database ${name}`)
  run(local.chaotic("export", "--all", "-o", file))
  run(local.chaotic("import", file, "--database-url", url))
  // Autovacuum would do this within minutes.
  await execute(url, "vacuum analyze")
  const served = await servedTracker(local, { key, flags: ["--database-url", url] })
  return { ...served, drop: () => execute(serverUrl, `drop database ${name} with (force)`) }
}
