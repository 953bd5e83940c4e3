// What users do, as each interface spells it: the command's words, the operation with its input, and the MCP tool with
// its arguments. A row stops where no interface follows.
import { rareWord } from "./sampleIssues.mjs"

export const sizes = [100, 10_000, 100_000]

/** Commands that give a store what the workloads look at. */
export const preparation = [
  "doc create Plan",
  'ritual create tests Tested --trigger ticket_claim --conditions {"issue_type__eq":"tech_debt"}',
  'ritual create reviewed Reviewed --trigger ticket_close --conditions {"issue_type__eq":"tech_debt"}',
  "label create regression",
  "issue update APP-7 --label regression",
  "template create usual --from-project APP",
  `sprint add ${Array.from({ length: 20 }, (_, n) => `APP-${n + 51}`).join(" ")}`
]

const list = (words, filters, tool = filters) => [
  `issue list ${words}`,
  "issues.list",
  { limit: 50, ...filters },
  tool && "issue_list",
  tool
]

const coreWorkloads = (issue) => {
  const [search, title, content] = [rareWord(77), "Measured", "Reproduced"]
  return [
    ["issue ready", "issues.ready", { limit: 20 }, "issue_ready", {}],
    ["issue list", "issues.list", { limit: 50 }, "issue_list", {}],
    [`issue show ${issue}`, "issues.show", { issue }, "issue_view", { identifier: issue }],
    [`issue search ${search}`, "issues.list", { search, all_projects: true }, "issue_list", { search }],
    [`issue create ${title}`, "issues.create", { title }, "issue_create", { title }],
    [`issue start ${issue}`, "issues.claim", { issue }, "issue_start", { identifier: issue }],
    [
      `issue comment ${issue} ${content}`,
      "comments.create",
      { issue, content },
      "issue_comment",
      { identifier: issue, content }
    ],
    [`issue close ${issue}`, "issues.move", { issue, status: "done" }, "issue_close", { identifier: issue }]
  ]
}

const otherWorkloads = (issue, n) => [
  list("--status in_review", { status: ["in_review"] }),
  list("--priority urgent", { priority: ["urgent"] }),
  list("--label security", { label: ["security"] }, { label: "security" }),
  list("--label regression", { label: ["regression"] }, { label: "regression" }),
  list("--assignee me", { assignee: "me" }),
  list("--type tech_debt", { issue_type: "tech_debt" }, null),
  list("--sort priority --order asc", { sort_by: "priority", order: "asc" }),
  list("--sort status", { sort_by: "status" }),
  list("--sort title", { sort_by: "title" }),
  list("--sort estimate", { sort_by: "estimate" }),
  list("--all-projects", { all_projects: true }),
  list("--search timeout", { search: "timeout" }),
  [
    "issue search timeout",
    "issues.list",
    { search: "timeout", all_projects: true, limit: 50 },
    "issue_list",
    { search: "timeout", all_projects: true }
  ],
  ["issue mine"],
  [
    "issue ready --all-projects",
    "issues.ready",
    { all_projects: true, limit: 20 },
    "issue_ready",
    { all_projects: true }
  ],
  [
    `issue update ${issue} --estimate ${n % 7}`,
    "issues.update",
    { issue, estimate: n % 7 },
    "issue_update",
    { identifier: issue, estimate: n % 7 }
  ],
  [`issue why ${issue}`, "insight.why", { issue }, "issue_why", { identifier: issue }],
  ["issue tree APP-50", "insight.tree", { issue: "APP-50" }],
  ["epic list", "issues.list", { issue_type: "epic", include: "sub_issue_statuses", limit: 50 }],
  ["epic list --json", "issues.list", { issue_type: "epic", include: "sub_issues", limit: 50 }],
  ["epic show APP-50", "issues.show", { issue: "APP-50" }],
  ["doc list", "documents.list", { limit: 20 }, "doc_list", { limit: 20 }],
  ["doc show D-1", "documents.show", { document: "D-1" }, "doc_view", { document_id: "D-1" }],
  [
    `doc create Notes-${n} --icon 📄`,
    "documents.create",
    { title: `Notes-${n}`, icon: "📄" },
    "doc_create",
    { title: `Notes-${n}`, icon: "📄" }
  ],
  ["sprint current", "sprints.get", {}],
  ["sprint issues", "issues.list", { sprint: "current", limit: 50 }, "issue_list", { sprint: "current" }],
  [`sprint add ${issue}`, "issues.update", { issue, sprint: "current" }],
  ["budget", "sprints.transactions", { limit: 50 }],
  ["ritual list", "rituals.list", {}],
  ["ritual pending", "attestations.waiting", {}],
  ["ritual history", "attestations.history", { limit: 50 }],
  ["activity", "events.list", { limit: 20 }, "activity_recent", {}],
  ["comments", "comments.recent", { limit: 20 }],
  ["inbox", "inbox.list", { limit: 50 }],
  ["label list", "labels.list", {}],
  [`label create label-${n}`, "labels.create", { name: `label-${n}` }],
  ["project list", "projects.list", {}, "project_list", {}],
  ["template list", "templates.list", {}],
  ["team members", "teams.members", {}],
  ["agent list", "agents.list", {}],
  [`agent create bot-${n}`, "agents.create", { name: `bot-${n}` }],
  ["auth keys list", "accounts.keys", {}],
  ["whoami", "accounts.me", {}],
  ["prime", "insight.prime", {}, "prime", {}],
  ["issue next", "work.next", {}, "issue_next", {}],
  ["status"],
  ["doctor"],
  ["config show"],
  ["profile list"],
  ["completions bash"],
  ["--help"]
]

/** Each has a name, and `at(n)` spells its nth use. Each use concerns an issue of its own. */
export const workloads = Object.entries({ core: coreWorkloads, other: otherWorkloads }).flatMap(([kind, rows]) =>
  rows("ISSUE", 0).map(([name], index) => ({
    name: name.replace(/ (ISSUE|ref\w+|Measured|\w+-0).*/, ""),
    isCore: kind === "core",
    at: (n) => {
      const [words, operation, input, tool, args] = rows(`APP-${1 + n}`, n)[index]
      return { words: words.split(" "), operation: operation && [operation, input], tool: tool && [tool, args] }
    }
  }))
)
