import { execFile } from "node:child_process"
import { chmodSync } from "node:fs"
import { join } from "node:path"
import { promisify } from "node:util"
import { expect, onTestFinished, test, vi } from "vitest"
import { postgresUrl } from "../support/backings.js"
import { asAgent, makeWorkspace, signedUp } from "../support/chaotic.js"
import { temporaryFolder } from "../support/folders.js"
import { request } from "../support/http.js"

/** A PostgreSQL that no other test uses. */
const ownPostgres = async () => {
  const parent = temporaryFolder()
  chmodSync(parent, 0o755)
  const control = (action: string) => promisify(execFile)(".ci/postgres", [action, join(parent, "data")])
  onTestFinished(() => control("stop"))
  return { url: (await control("start")).stdout.trim(), control }
}

const eventually = (condition: () => void) => vi.waitFor(condition, 60_000)

// The variable only says that PostgreSQL is installed here.
test.skipIf(!postgresUrl)(
  "a database that crashes or is restarted loses no write and no event (WORKGATE_TEST_POSTGRES)",
  async () => {
    const database = await ownPostgres()
    const server = await makeWorkspace({ DATABASE_URL: database.url }).serve()
    const workspace = await signedUp(server.url)
    const waiter = workspace.start("await issues --follow --type created --json", asAgent("waiter"))
    await waiter.shows("stderr", /./)

    const acknowledged = []
    const failures = []
    let isWriting = true
    const writers = [1, 2, 3].map(async (writer) => {
      for (let n = 0; isWriting; n++) {
        const { code, json } = await workspace.run(`issue create Work-${writer}-${n} --json`)
        ;(code === 0 ? acknowledged : failures).push(json)
      }
    })
    onTestFinished(() => {
      isWriting = false
    })
    const moreAreWritten = () => {
      const before = acknowledged.length
      return eventually(() => expect(acknowledged.length).toBeGreaterThan(before + 10))
    }

    await moreAreWritten()
    await database.control("stop")
    expect(await request(server.url, "GET /health")).toMatchObject({ status: 503, body: { db: "error" } })
    await eventually(() => expect(failures.length).toBeGreaterThan(5))
    await database.control("restart")
    await moreAreWritten()
    await database.control("restart")
    await moreAreWritten()
    isWriting = false
    await Promise.all(writers)

    for (const failure of failures) {
      expect(failure).toMatchObject({
        code: "store_error",
        error: expect.stringContaining("PostgreSQL"),
        hint: expect.stringContaining("database is running")
      })
    }
    expect((await request(server.url, "GET /health")).status).toBe(200)
    // A commit can be made and its answer lost, so more may be stored than was acknowledged.
    const stored = await workspace.json("issue list --limit 10000 --order asc")
    const summary = (issues) => issues.map(({ identifier, title }) => `${identifier} ${title}`)
    expect(summary(stored)).toEqual(expect.arrayContaining(summary(acknowledged)))

    await waiter.shows("stdout", new RegExp(`"APP-${stored.length}".*\n`))
    waiter.child.kill("SIGTERM")
    const seen = (await waiter.done).stdout.trim().split("\n")
    expect(seen.map((line) => JSON.parse(line).issue_identifier)).toEqual(stored.map((_, index) => `APP-${index + 1}`))
  }
)
