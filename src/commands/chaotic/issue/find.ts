import * as Effect from "effect/Effect"
import { sortKeys, sortOrders } from "../../../schemas/chaotic/enums.js"
import { UsageError } from "../../../schemas/usage.js"
import { call } from "../../../services/chaotic/Tracker.js"
import { command } from "../../kernel/Command.js"
import { Arg, Flag } from "../../kernel/Param.js"
import { limitFlag, projectFlag, skipFlag } from "../shared.js"
import { allProjectsFlag, checkWhose, priorityFlag, readyFlags, statusFlag, typeFlag } from "./params.js"
import { issueListing } from "./views.js"

const status = statusFlag("--status", "Only these statuses").list()
const sorting = {
  sort_by: Flag.choice("-s, --sort-by, --sort", "Sort by", sortKeys).default("created"),
  order: Flag.choice("-o, --order", "Sort direction; by priority, asc puts urgent first", sortOrders).default("desc")
}

export const ready = command({
  summary: "List the issues that can be started now, best first",
  example: "chaotic issue ready --json",
  params: { ...readyFlags, limit: limitFlag(20) },
  run: (input) => Effect.zipRight(checkWhose(input), call("issues.ready", input)),
  ...issueListing("Nothing is ready.")
})

export const list = command({
  summary: "List issues, newest first",
  example: "chaotic issue list --status todo,in_progress --label bug",
  params: {
    status,
    priority: priorityFlag("--priority", "Only these priorities").list(),
    issue_type: typeFlag("--type", "Only this type"),
    label: Flag.text("-l, --label", "Only issues with all of these labels").list(),
    assignee: Flag.text("--assignee", "Only this assignee's: me, a name, or unassigned"),
    parent: Flag.text("--epic, --parent", "Only the children of this issue"),
    sprint: Flag.text("--sprint", "Only this sprint's: current, next, a name or a number"),
    noSprint: Flag.boolean("--no-sprint", "Only issues in no sprint"),
    search: Flag.text("--search", "Only issues that hold this text"),
    exclude_status: statusFlag("--exclude-status", "Leave out these statuses").list(),
    exclude_priority: priorityFlag("--exclude-priority", "Leave out these priorities").list(),
    exclude_issue_type: typeFlag("--exclude-type", "Leave out these types").list(),
    exclude_label: Flag.text("--exclude-label", "Leave out issues with any of these labels").list(),
    exclude_assignee: Flag.text("--exclude-assignee", "Leave out these assignees").list(),
    project: projectFlag,
    all_projects: allProjectsFlag,
    ...sorting,
    limit: limitFlag(50),
    skip: skipFlag
  },
  run: ({ sprint, noSprint, search, ...filters }) =>
    Effect.gen(function* () {
      if (sprint !== undefined && (noSprint || filters.all_projects)) {
        return yield* new UsageError({ message: "--sprint cannot go with --no-sprint or --all-projects." })
      }
      return yield* call("issues.list", {
        ...filters,
        sprint: noSprint ? "no_sprint" : sprint,
        search: search || undefined
      })
    }),
  ...issueListing("No issues match.")
})

export const mine = command({
  summary: "List the issues assigned to you, in any project",
  example: "chaotic issue mine --status in_progress",
  params: { status, ...sorting, limit: limitFlag(50) },
  run: (filters) => call("issues.list", { ...filters, assignee: "me", all_teams: true }),
  ...issueListing("Nothing is assigned to you.")
})

export const search = command({
  summary: "Find the team's issues that hold some text",
  example: 'chaotic issue search "login timeout"',
  params: {
    search: Arg.text("query", "Literal text in a title, description or identifier, in any letter case"),
    status,
    project: Flag.text("--project", "Look only in this project"),
    all: Flag.boolean("-a, --all", "Look in every project, which is the default"),
    limit: limitFlag(50)
  },
  run: ({ all: _, ...filters }) => call("issues.list", { ...filters, all_projects: true, sort_by: "updated" }),
  ...issueListing("No issues match.")
})
