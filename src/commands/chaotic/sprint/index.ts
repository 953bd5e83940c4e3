import * as Effect from "effect/Effect"
import { sprintStatuses } from "../../../schemas/chaotic/enums.js"
import type { BudgetTransaction } from "../../../schemas/chaotic/sprints.js"
import { dim, table } from "../../../schemas/view.js"
import { call } from "../../../services/chaotic/Tracker.js"
import { command } from "../../kernel/Command.js"
import { Arg, Flag } from "../../kernel/Param.js"
import { forEachIssue, perIssue } from "../issue/each.js"
import { identifier } from "../issue/params.js"
import { did, issueListing, issueTable } from "../issue/views.js"
import { pendingView } from "../ritual/views.js"
import { done, hasChanges, limitFlag, listing, nothingToChange, setOrClear, when } from "../shared.js"
import { commands } from "../tree.js"
import { budget } from "./budget.js"
import { sprintDetail, sprintTable } from "./views.js"

const target = Arg.text("sprint", "current (the default), next, or its identifier, number or name").optional()

const list = command({
  summary: "List the project's sprints, newest first",
  example: "chaotic sprint list --status completed",
  params: { status: Flag.choice("--status", "Only this status", sprintStatuses) },
  run: (filters) => call("sprints.list", filters),
  ...listing("No sprints yet. Begin the first with: chaotic sprint current", sprintTable)
})

const current = command({
  summary: "Show the current sprint, beginning the first if there is none",
  example: "chaotic sprint current",
  run: () => call("sprints.get", {}),
  text: sprintDetail
})

const create = command({
  summary: "Make sure that there is a current and a next sprint",
  example: "chaotic sprint create",
  params: {
    name: Arg.text("name", "Ignored, since sprints are named when they are made").optional(),
    budget: Flag.integer("--budget", "Ignored").hidden(),
    unlimited: Flag.boolean("--no-budget", "Ignored").hidden(),
    description: Flag.longText("--description", "Ignored").hidden()
  },
  run: () => call("sprints.get", {}),
  text: sprintDetail,
  remark: (_, { unlimited, ...given }) =>
    (unlimited || hasChanges(given)) && dim("What you gave was not used. Set it with: chaotic sprint update")
})

const show = command({
  summary: "Show a sprint with its issues",
  example: "chaotic sprint show APP-S24",
  params: { sprint: target, isCurrent: Flag.boolean("-c, --current", "The current sprint") },
  run: ({ sprint, isCurrent }) =>
    Effect.gen(function* () {
      const found = yield* call("sprints.get", { sprint: isCurrent ? undefined : sprint })
      return { ...found, issues: (yield* call("issues.list", { sprint: found.id })).items }
    }),
  text: (sprint) => [sprintDetail(sprint), "", sprint.issues.length > 0 ? issueTable(sprint.issues) : "No issues."]
})

const issues = command({
  summary: "List the current sprint's issues",
  example: "chaotic sprint issues",
  params: { limit: limitFlag(50) },
  run: ({ limit }) => call("issues.list", { sprint: "current", limit }),
  ...issueListing("The sprint has no issues.")
})

const update = command({
  summary: "Change a sprint",
  example: 'chaotic sprint update next --name "Launch" --budget 30',
  params: {
    sprint: target,
    name: Flag.text("--name", "Its new name"),
    description: Flag.longText("--description", "What it is for"),
    budget: Flag.integer("--budget", "The points that it may spend", { min: 1 }),
    unlimited: Flag.boolean("--no-budget", "Let it spend without limit")
  },
  run: ({ sprint, unlimited, ...given }) =>
    Effect.gen(function* () {
      const changes = { ...given, budget: yield* setOrClear("budget", given.budget, unlimited) }
      return yield* hasChanges(changes)
        ? call("sprints.update", { sprint, ...changes })
        : call("sprints.get", { sprint })
    }),
  text: ({ name }, { sprint: _, unlimited, ...given }) =>
    unlimited || hasChanges(given) ? done("Updated", name) : nothingToChange
})

const close = command({
  summary: "Close the sprint and begin the next, once any sprint rituals are done",
  example: "chaotic sprint close",
  params: { sprint: target },
  run: (target) =>
    Effect.gen(function* () {
      // By its id, so that two who close at once do not close two sprints.
      const sprint = yield* call("sprints.close", { sprint: (yield* call("sprints.get", target)).id })
      const project = sprint.project_id
      return sprint.limbo
        ? { sprint, standing: yield* call("attestations.ofSprint", { project }) }
        : { sprint, next: yield* call("sprints.get", { project }) }
    }),
  json: ({ sprint }) => sprint,
  text: ({ sprint, standing, next }) => [
    done("Closed", sprint.name),
    standing ? ["It is in limbo until its rituals are done.", pendingView(standing)] : `${next.name} has begun.`
  ]
})

const several = { issues: identifier.repeated({ atLeastOnce: true }) }

const add = command({
  summary: "Put issues in the current sprint",
  example: "chaotic sprint add APP-12 APP-13",
  params: several,
  run: ({ issues }) =>
    Effect.gen(function* () {
      const { id } = yield* call("sprints.get", {})
      return {
        sprint_id: id,
        ...(yield* forEachIssue(issues, (issue) => call("issues.update", { issue, sprint: id })))
      }
    }),
  ...perIssue(did("Added"), "Not added")
})

const remove = command({
  summary: "Take issues out of their sprint",
  example: "chaotic sprint remove APP-12",
  params: several,
  run: ({ issues }) => forEachIssue(issues, (issue) => call("issues.update", { issue, sprint: null })),
  ...perIssue(did("Removed"), "Not removed")
})

const transactions = command({
  summary: "List what a sprint's budget was spent on, newest first",
  example: "chaotic sprint transactions",
  params: { sprint: target },
  run: (target) => call("sprints.transactions", target),
  ...listing<BudgetTransaction>("Nothing has been spent.", (charges) =>
    table(charges, {
      WHEN: (charge) => when(charge.created_at),
      POINTS: (charge) => charge.points,
      ISSUE: (charge) => charge.issue_identifier,
      "TITLE~": (charge) => charge.issue_title
    })
  )
})

export const sprint = commands({
  summary: "See and close sprints, and set their budgets",
  children: { current, list, show, issues, add, remove, budget, transactions, update, close, create },
  aliases: { status: "current" }
})
