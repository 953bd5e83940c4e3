import type { Sprint } from "../../../schemas/chaotic/sprints.js"
import { block, bold, dim, fields, line, styled, table, type View } from "../../../schemas/view.js"
import { when } from "../shared.js"

export const spendingOf = ({ budget, points_spent, status }: Sprint) => {
  if (budget === null) return `${points_spent} spent, no limit`
  const spent = `${points_spent} spent of ${budget}`
  if (status === "completed") return spent
  return points_spent > budget ? styled("red", `${spent}, in arrears`) : `${spent}, ${budget - points_spent} left`
}

const stateOf = ({ limbo, status }: Sprint) => (limbo ? styled("yellow", "in limbo") : status)

export const sprintTable = (sprints: ReadonlyArray<Sprint>) =>
  table(sprints, {
    ID: ({ identifier, id }) => identifier ?? id,
    STATUS: stateOf,
    POINTS: spendingOf,
    "NAME~": ({ name }) => name
  })

export const sprintDetail = (sprint: Sprint): View => [
  line(sprint.identifier && bold(`${sprint.identifier} `), sprint.name),
  fields({
    Status: stateOf(sprint),
    Points: spendingOf(sprint),
    Starts: when(sprint.start_date),
    Ends: when(sprint.end_date)
  }),
  sprint.description ? ["", block(sprint.description, 2)] : null,
  sprint.limbo && dim("See what it waits for with: chaotic ritual pending")
]
