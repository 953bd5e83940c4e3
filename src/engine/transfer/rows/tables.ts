import * as Schema from "effect/Schema"
import { faultOfConditions } from "../../../schemas/chaotic/conditions.js"
import * as Enums from "../../../schemas/chaotic/enums.js"
import { linkKinds } from "../../../schemas/chaotic/transfer.js"
import { jsonIsTooDeep, tooDeep } from "../../../schemas/limits.js"
import { Baseline } from "../issues/baseline.js"

// An export follows the store's own schema for columns, keys and references. This is what a schema cannot say.

export interface TableRule {
  /** Whether a project's export has it, and not only the whole store's. */
  readonly inProject?: true
  /** A `log` is only added to. A `link` that the file no longer has is taken away. Any other row is merged by field. */
  readonly kind?: "log" | "link"
  /** The columns that make two rows the same, where that is not `id` or the primary key. */
  readonly identity?: ReadonlyArray<string>
  /** The column by which a row is taken for one that the project already has under another id. */
  readonly namesake?: string
  /** Unique columns that give the rows a more telling order than the primary key. */
  readonly order?: ReadonlyArray<string>
  /** Changing one lifts a gate, which no agent may do. */
  readonly isGate?: true
}

const ofProject = (rule: TableRule = {}): TableRule => ({ ...rule, inProject: true })

/** In the order of the file, where a table follows those that it refers to. */
export const tableRules: Readonly<Record<string, TableRule>> = {
  settings: {},
  users: {},
  api_keys: {},
  teams: {},
  members: {},
  invitations: {},
  counters: {},
  templates: {},
  projects: ofProject({ isGate: true }),
  labels: ofProject({ namesake: "name", order: ["team_id", "name"] }),
  sprints: ofProject({ namesake: "number", order: ["project_id", "number"], isGate: true }),
  ritual_groups: ofProject({ namesake: "name", isGate: true }),
  rituals: ofProject({ namesake: "name", isGate: true }),
  issues: ofProject(),
  issue_labels: ofProject({ kind: "link" }),
  issue_revisions: ofProject({ kind: "log" }),
  comments: ofProject(),
  relations: ofProject({ kind: "link", identity: ["issue_id", "related_issue_id", "relation_type"] }),
  imported_issues: ofProject(),
  imported_links: ofProject({ kind: "link" }),
  budget_transactions: ofProject({ kind: "log" }),
  attestations: ofProject({ isGate: true }),
  ritual_runs: ofProject({ isGate: true }),
  intents: ofProject({ kind: "link", identity: ["issue_id", "intent_type"] }),
  intent_blockers: ofProject({ kind: "link" }),
  documents: ofProject({ order: ["team_id", "number"] }),
  document_revisions: ofProject({ kind: "log" }),
  document_comments: ofProject(),
  document_issues: ofProject({ kind: "link" }),
  document_labels: ofProject({ kind: "link" }),
  inbox_entries: {},
  events: ofProject({ kind: "log" })
}

/** The tables that no export holds, each with the reason. */
export const tablesLeftOut: ReadonlyArray<readonly [RegExp, string]> = [
  [/^workgate_format$/, "describes the store and not its contents"],
  [/^issue_search/, "is rebuilt from the issues"],
  [/^(replies|notices|login_attempts|login_links)$/, "is short-lived"],
  [/^imported_rows$/, "is about the exports that this one store has read"]
]

/** The only settings that leave a store, or are taken from a file. The secret that signs logins is not one. */
export const travellingSettings = ["owner_id"]

/** References that must hold, but have no foreign key because their table was made first. */
export const undeclaredKeys: Readonly<Record<string, string>> = { "issues.sprint_id": "sprints" }

/** References that have no foreign key, because the row outlives what it names or comes before it. */
export const looseReferences: Readonly<Record<string, string>> = {
  user_id: "users",
  issue_assignee_id: "users",
  issue_id: "issues",
  target_issue_id: "issues",
  sprint_id: "sprints",
  document_id: "documents",
  last_selected_ritual_id: "rituals"
}

/** What an event's old and new values refer to, by its `field_name`. */
export const referencesInEvents: ReadonlyMap<unknown, string> = new Map([
  ["assignee_id", "users"],
  ["parent_id", "issues"],
  ["sprint_id", "sprints"]
])

type Check = (text: string) => string | undefined

const oneOf =
  (values: ReadonlyArray<string>): Check =>
  (text) =>
    values.includes(text) ? undefined : `must be one of ${values.join(", ")}`

const jsonObject =
  (faultOf: (value: Record<string, unknown>) => string | undefined = () => undefined): Check =>
  (text) => {
    if (jsonIsTooDeep(text)) return tooDeep
    try {
      return text.trimStart().startsWith("{") ? faultOf(JSON.parse(text)) : "must be a JSON object"
    } catch {
      return "must be a JSON object"
    }
  }

/** The text columns whose values the rules depend on. */
export const columnChecks: Readonly<Record<string, Check>> = {
  "members.role": oneOf(Enums.roles),
  "templates.body": jsonObject(),
  "projects.estimate_scale": oneOf(Enums.estimateScales),
  "projects.unestimated_handling": oneOf(Enums.unestimatedHandlings),
  "sprints.status": oneOf(Enums.sprintStatuses),
  "ritual_groups.selection_mode": oneOf(Enums.selectionModes),
  "rituals.trigger": oneOf(Enums.triggers),
  "rituals.approval_mode": oneOf(Enums.approvalModes),
  "rituals.conditions": jsonObject(faultOfConditions),
  "issues.status": oneOf(Enums.statuses),
  "issues.priority": oneOf(Enums.priorities),
  "issues.issue_type": oneOf(Enums.issueTypes),
  "relations.relation_type": oneOf(Enums.relationTypes),
  "intents.intent_type": oneOf(["claim", "close"]),
  "imported_issues.baseline": jsonObject((value) =>
    Schema.is(Baseline)(value) ? undefined : "is not as an import left it"
  ),
  "imported_links.kind": oneOf(linkKinds)
}
