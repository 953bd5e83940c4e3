import * as Effect from "effect/Effect"
import { UsageError } from "../../../schemas/usage.js"
import { line } from "../../../schemas/view.js"
import { call } from "../../../services/chaotic/Tracker.js"
import { command } from "../../kernel/Command.js"
import { Arg } from "../../kernel/Param.js"
import { spendingOf } from "./views.js"

export const budget = command({
  summary: "Show a sprint's budget, or set it",
  example: "chaotic budget 20",
  params: {
    sprint: Arg.text("sprint", "The sprint (default: the current one); a number alone is the amount").optional(),
    amount: Arg.integer("amount", "The points that it may spend", { min: 1 }).optional()
  },
  run: ({ sprint, amount }) =>
    Effect.gen(function* () {
      if (amount !== undefined) return yield* call("sprints.update", { sprint, budget: amount })
      if (!/^-?\d+$/.test(sprint ?? "")) return yield* call("sprints.get", { sprint })
      if (Number(sprint) >= 1) return yield* call("sprints.update", { budget: Number(sprint) })
      const hint = "Lift the limit with: chaotic sprint update --no-budget"
      return yield* new UsageError({ message: "A budget is at least 1 point.", hint })
    }),
  text: (sprint) => line(`${sprint.name}: `, spendingOf(sprint))
})
