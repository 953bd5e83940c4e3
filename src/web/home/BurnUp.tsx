import type { BudgetTransaction, Sprint } from "../../schemas/chaotic/sprints.js"
import { useNow } from "../ui/Time.js"
import { counted } from "../ui/words.js"

interface Props {
  readonly sprint: Sprint
  /** Newest first. They may be only the latest ones. */
  readonly charges: ReadonlyArray<BudgetTransaction>
}

/** Points spent over time, as steps that climb towards the budget. It is drawn in percentages of its box. */
export const BurnUp = ({ sprint, charges }: Props) => {
  const { budget, points_spent } = sprint
  const now = useNow()
  const times = charges.map(({ created_at }) => Date.parse(created_at))
  const end = Math.max(now, ...times)
  const first = Math.min(end - 60_000, ...times)
  // A sprint is made long before its turn, so the time before the first charge is only hinted at.
  const start = first - (end - first) / 12
  const top = Math.max(budget ?? 0, points_spent, 1) * 1.15
  const x = (time: number) => (100 * (time - start)) / (end - start)
  const y = (points: number) => 100 - (100 * points) / top

  // Drawn backwards from the known total, so that the line is right even without the oldest charges.
  let spent = points_spent
  let line = `M100 ${y(spent)}`
  for (const { points, created_at } of charges) {
    spent -= points
    line += `H${x(Date.parse(created_at))}V${y(spent)}`
  }
  line += "H0"

  const when: Intl.DateTimeFormatOptions =
    end - start < 3 * 86_400_000 ? { weekday: "short", hour: "numeric", minute: "2-digit" } : { dateStyle: "medium" }
  return (
    <figure class={budget !== null && points_spent > budget ? "burn-up over" : "burn-up"}>
      <div>
        <svg
          viewBox="0 0 100 100"
          preserveAspectRatio="none"
          role="img"
          aria-label={`Burn-up: ${counted(points_spent, "point")} spent of ${budget ?? "an unlimited budget"}`}
        >
          <path class="area" d={`${line}V100H100Z`} />
          <path class="spent" d={line} />
          {budget !== null && <path class="limit" d={`M0 ${y(budget)}H100`} />}
        </svg>
        {budget !== null && (
          <span class="quiet" style={{ bottom: `${100 - y(budget)}%` }}>
            Budget {budget}
          </span>
        )}
      </div>
      <figcaption class="row quiet">
        {new Date(start).toLocaleString(undefined, when)}
        <span class="end">now</span>
      </figcaption>
    </figure>
  )
}
