// Small valid files of each tracker that can be imported, with their quirks.

export const beads = [
  { _schema: "1" },
  {
    ...{ id: "x-a1.2", title: "Child", description: "Text", design: "One\nTwo", status: "closed", priority: 0 },
    ...{ issue_type: "spike", assignee: "bo", created_by: "Ada", labels: [" ui ", ""], estimated_minutes: 30 },
    ...{ created_at: "2025-11-05T11:23:05.998311123-08:00", closed_at: "2025-11-06T00:00:00Z" },
    comments: [{ id: 1, author: "cy", text: "Seen", created_at: "2025-11-05T20:00:00Z" }],
    dependencies: [
      { depends_on_id: "x-b", type: "blocks" },
      { depends_on_id: "x-gone", type: "discovered-from" }
    ]
  },
  { id: "x-a1", title: "Parent", issue_type: "epic" },
  { id: "x-b", title: "Newer", updated_at: "2025-02-01T00:00:00Z" },
  { id: "x-b", title: "Older", updated_at: "2025-01-01T00:00:00Z" },
  { id: "x-gone", title: "Deleted", status: "tombstone" },
  { id: "x-m", title: "Mail", issue_type: "message" },
  { id: "x-t", title: " " },
  { title: "No id", status: "deferred" }
]

export const githubUrl = (number, repository = "o/r") => `https://github.com/${repository}/issues/${number}`
export const github = [
  {
    ...{ number: 12, title: "Crash", body: "Boom\r\nParent Issue: #7", state: "OPEN", url: githubUrl(12) },
    labels: [{ name: "priority: high" }, { name: "bug" }],
    assignees: [{ login: "bo" }, { login: "cy" }],
    milestone: { title: "v1" },
    comments: [{ author: { login: "di" }, body: "Me too", createdAt: "2026-01-02T00:00:00Z" }],
    blockedBy: {
      nodes: [
        { number: 9, url: githubUrl(9) },
        { number: 7, url: githubUrl(7, "other/repo") }
      ],
      totalCount: 2
    }
  },
  { number: 9, title: "Dropped", state: "CLOSED", stateReason: "NOT_PLANNED", url: githubUrl(9) },
  { number: 7, title: "Epic", state: "CLOSED", stateReason: "COMPLETED", url: githubUrl(7) }
]

const table = (...rows: ReadonlyArray<string>) =>
  rows.map((row) => row.split(" | ").map((cell) => cell.replace(/^~$/, "")))

export const linear = table(
  "ID | Team | Title | Description | Status | Estimate | Priority | Labels | Created | Started | Parent issue | Blocked by",
  'ENG-2 | Core | Café | \'- one, "two"\nthree | QA | 3 | Urgent | Bug, UI | Tue May 14 2024 08:53:33 GMT+0200 (CEST) | 2024-05-15 | ENG-1 | ENG-3',
  "ENG-1 | Core | Epic | ~ | Todo | ~ | No priority | ~ | 2024-05-01T00:00:00.000Z | ~ | ~ | ~",
  "ENG-3 | Core | Blocker | ~ | Done | 0.5 | Low | ~ | 2024-05-02T00:00:00.000Z | ~ | ~ | ~"
)

const jiraMarkup = "h2. Steps\n# one\n{code:java}\n*x*\n{code}\n*see* [it|https://example.com] [~accountid:acc:1]"

export const jira = table(
  "Summary | Issue key | Issue id | Issue Type | Status | Status Category | Priority | Resolution | Reporter | Reporter Id | Created | Labels | Labels | Description | Custom field (Story Points) | Inward issue link (Blocks) | Outward issue link (Blocks) | Parent | Comment | Comment",
  `Child | APP-5 | 1005 | Story | Waiting | To Do | Highest | ~ | Bo B | acc:1 | 22/Sep/25 9:26 PM | a | b | ${jiraMarkup} | 5.0 | APP-3 | ~ | 1003 | 23/Sep/25 12:05 AM;acc:1;First; really | ~`,
  "Parent | APP-3 | 1003 | Epic | Done | Done | ~ | Won't Do | ~ | ~ | 02/oct/25 2:15 PM | ~ | ~ | ~ | ~ | ~ | APP-5 | ~ | ~ | ~"
)

export const csv = (rows, separator = ",") =>
  rows
    .map(
      (cells) =>
        `${cells.map((cell) => (/[",;\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell)).join(separator)}\n`
    )
    .join("")

export const task = (fields: string, body = "") => `---\n${fields}\n---\n${body}`.replaceAll("\n", "\r\n")

export const backlogTask = task(
  "id: BACK-4.10\ntitle: >-\n  Folded\n  title\nstatus: in progress\nassignee: @bo\ncreated_date: 2025-06-03 14:20\ndependencies: [task-05]\nmilestone: m-1",
  "\n## Description\n\n<!-- SECTION:DESCRIPTION:BEGIN -->\nText\n<!-- SECTION:DESCRIPTION:END -->\n\n## Comments\n\n" +
    "<!-- COMMENTS:BEGIN -->\nauthor: @cy\ncreated: 2025-06-04 10:00\n---\nHello\n---\n<!-- COMMENTS:END -->\n"
)
