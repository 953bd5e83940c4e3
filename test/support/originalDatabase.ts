import { createHash } from "node:crypto"
import { hashSync } from "bcrypt"
import Database from "better-sqlite3"

export const [adaKey, orphanKey] = ["a", "b"].map((digit) => `ck_${digit.repeat(64)}`)
export const password = `pässword ${"long ".repeat(20)}`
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

/** Writes a small SQLite file of the original server. */
export const writeOriginalDatabase = (path: string) => {
  const database = new Database(path)
  for (const [name, rows] of Object.entries(tables)) {
    const columns = Object.keys(rows[0])
    const insert = database
      .exec(`create table ${name} (${columns})`)
      .prepare(`insert into ${name} values (@${columns.join(", @")})`)
    for (const row of rows) insert.run(row)
  }
  database.close()
}
