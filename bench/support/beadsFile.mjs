import { appendFileSync } from "node:fs"
import { join } from "node:path"
import * as Arr from "effect/Array"
import { scratchFolder } from "./processes.mjs"
import { sampleIssues } from "./sampleIssues.mjs"

const statuses = { backlog: "open", todo: "open", in_review: "in_progress", done: "closed", canceled: "closed" }
const priorities = ["urgent", "high", "medium", "low", "no_priority"]

const asBeads = ({ number, blocker, parent, comments, status, priority, ...fields }, ownStatuses) => {
  const id = `bd-${number}`
  const created_at = new Date(Date.UTC(2025, 0, 1, 0, number)).toISOString()
  return {
    id,
    ...fields,
    status: ownStatuses ? status : statuses[status],
    priority: priorities.indexOf(priority),
    created_by: `person-${number % 20}`,
    created_at,
    updated_at: created_at,
    closed_at: statuses[status] === "closed" ? created_at : undefined,
    dependencies: Object.entries({ blocks: blocker === parent ? undefined : blocker, "parent-child": parent }).flatMap(
      ([type, other]) => (other ? [{ issue_id: id, depends_on_id: `bd-${other}`, type, created_at }] : [])
    ),
    comments: comments.map((text, n) => ({ issue_id: id, author: `person-${n}`, text, created_at }))
  }
}

/** The sample issues as a beads export. `ownStatuses` keeps our six statuses, which beads itself would refuse. */
export const sampleFile = (count, { ownStatuses = false } = {}) => {
  const path = join(scratchFolder(), "issues.jsonl")
  for (const issues of Arr.chunksOf(sampleIssues(count), 10_000)) {
    appendFileSync(path, issues.map((issue) => `${JSON.stringify(asBeads(issue, ownStatuses))}\n`).join(""))
  }
  return path
}
