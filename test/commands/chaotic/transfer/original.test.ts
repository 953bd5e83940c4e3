import { createHash } from "node:crypto"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { hashSync } from "bcrypt"
import Database from "better-sqlite3"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import { expect, it } from "vitest"
import { openEngine } from "../../../../src/engine/Engine.js"
import { makeWorkspace } from "../../../support/chaotic.js"
import { codes } from "../../../support/transfer.js"

const [adaKey, orphanKey] = ["a", "b"].map((digit) => `ck_${digit.repeat(64)}`)
const password = `pässword ${"long ".repeat(20)}`
const at = "2026-02-19 18:17:39.823056"
const stamps = { created_at: at, updated_at: "2026-02-19T19:17:39+01:00" }
const keyRow = (key, more = {}) => ({
  ...{ id: key.slice(0, 5), user_id: "ada", agent_user_id: null, name: "key", key_prefix: key.slice(0, 11) },
  ...{
    key_hash: hashSync(createHash("sha256").update(key).digest("hex"), 4),
    is_active: 1,
    created_at: at,
    ...more
  }
})
const issue = (number, more = {}) => ({
  ...{
    id: `i${number}`,
    project_id: "p",
    identifier: `OLD-${number}`,
    number,
    title: `Issue ${number}`,
    description: "Text"
  },
  ...{
    status: "IN_REVIEW",
    priority: "high",
    issue_type: "TECH_DEBT",
    creator_id: "ada",
    assignee_id: null,
    sprint_id: null
  },
  ...{ ...stamps, ...more }
})
const sprint = (id, name) => ({ id, project_id: "p", name, status: "ACTIVE", ...stamps })

/** An early database, with the faults that real ones have. A table's first row gives its columns. */
const tables = {
  users: [
    {
      ...{
        id: "ada",
        email: "ada@example.com",
        name: "Ada",
        is_active: 1,
        is_agent: 0,
        parent_user_id: null,
        ...stamps
      },
      hashed_password: hashSync(Buffer.from(password).subarray(0, 72), 4)
    }
  ],
  api_keys: [keyRow(adaKey), keyRow(orphanKey, { agent_user_id: "gone" })],
  teams: [{ id: "t", name: "Team", key: "TEAM", ...stamps }],
  team_members: ["MEMBER", "OWNER"].map((role) => ({ id: role, team_id: "t", user_id: "ada", role, joined_at: at })),
  projects: [{ id: "p", team_id: "t", name: "Old", key: "OLD", issue_count: 9, ...stamps }],
  sprints: [sprint("s1", "Launch"), sprint("s2", "Sprint 1")],
  rituals: [
    { id: "r", project_id: "p", name: "review", prompt: "Look", conditions: '{"estimate__gte":"3"}', ...stamps }
  ],
  issues: [issue(1, { creator_id: "gone", assignee_id: "gone" }), issue(2, { project_id: "gone" })],
  issue_activities: ["i1", null].map((issue_id) => ({
    ...{ id: `a-${issue_id}`, issue_id, user_id: null, activity_type: "STATUS_CHANGED", field_name: "status" },
    ...{ old_value: "TODO", new_value: "IN_REVIEW", created_at: at }
  })),
  documents: [{ id: "d", team_id: "t", project_id: "gone", author_id: "ada", title: "Plan", content: "", ...stamps }],
  document_activities: [
    {
      id: "da",
      team_id: "t",
      document_id: "d",
      user_id: "ada",
      activity_type: "CREATED",
      document_title: "Plan",
      document_icon: null,
      created_at: at
    }
  ],
  ticket_limbo: [
    {
      id: "l",
      issue_id: "i1",
      ritual_id: "r",
      limbo_type: "CLOSE",
      requested_by_id: "ada",
      requested_at: at,
      cleared_at: null
    }
  ]
}

const moved = async () => {
  const workspace = makeWorkspace()
  const path = join(workspace.cwd, "chaotic.db")
  const database = new Database(path)
  for (const [name, rows] of Object.entries(tables)) {
    const columns = Object.keys(rows[0])
    const insert = database
      .exec(`create table ${name} (${columns})`)
      .prepare(`insert into ${name} values (@${columns.join(", @")})`)
    for (const row of rows) insert.run(row)
  }
  database.close()
  const before = readFileSync(path)
  const report = await workspace.json("import chaotic.db")
  expect(readFileSync(path).equals(before)).toBe(true)
  return { ...workspace, report }
}

it("moves an installation, and reports what it had to mend", async () => {
  const { json, report } = await moved()
  expect(report.skipped.map(({ row }) => row)).toEqual([
    ...["team_members MEMBER", "activities a-null", "issues i2", "issue_description_revisions i2"]
  ])
  expect(codes(report.warnings)).toEqual(["dangling", "second_active", "bad_conditions", "dangling"])
  expect(report.records).toMatchObject({
    intent_blockers: { created: 1 },
    documents: { created: 1 },
    events: { created: 2 }
  })
  await json("init --key OLD")
  expect(await json("issue show OLD-1")).toMatchObject({
    ...{ id: "i1", status: "in_review", issue_type: "tech_debt", creator_name: "Deleted user", assignee_id: null },
    ...{ created_at: "2026-02-19T18:17:39.823056Z", updated_at: "2026-02-19T18:17:39.000000Z" }
  })
  expect((await json("issue create Next")).identifier).toBe("OLD-10")
  expect(await json("import chaotic.db")).toMatchObject({ created: 0, updated: 0, unchanged: 1 })
})

it("takes the original's passwords and keys, and replaces their hashes at first use", async () => {
  const { store, json } = await moved()
  await Effect.gen(function* () {
    const engine = yield* openEngine({ path: store })
    const me = (key) => engine.call({ credential: Redacted.make(key) }, "accounts.me", {})
    const logIn = (password) => engine.call({}, "accounts.logIn", { email: "ada@example.com", password })
    const hashes = engine.store.driver.sql`select key_hash as hash from api_keys where agent_user_id is null
      union all select password_hash from users where id = 'ada'`

    expect((yield* Effect.flip(me(`${adaKey.slice(0, -1)}0`))).code).toBe("unauthenticated")
    expect((yield* Effect.flip(logIn("wrong password"))).code).toBe("wrong_login")
    // The key of an agent that is gone must not become its owner's.
    expect((yield* Effect.flip(me(orphanKey))).code).toBe("inactive")
    expect((yield* hashes).map(({ hash }) => hash.slice(0, 2))).toEqual(["$2", "$2"])

    expect(yield* Effect.all([me(adaKey), me(adaKey)], { concurrency: 2 })).toMatchObject([
      { id: "ada" },
      { id: "ada" }
    ])
    expect(yield* me((yield* logIn(password)).access_token)).toMatchObject({ id: "ada" })
    yield* Effect.promise(() => json("import chaotic.db"))
    expect((yield* hashes).map(({ hash }) => hash.slice(0, 2))).not.toContain("$2")
    yield* logIn(password)
  }).pipe(Effect.scoped, Effect.runPromise)
})
