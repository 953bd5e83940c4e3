import { ChartLine } from "lucide-preact"
import { Link } from "wouter-preact"
import { useActiveSprint } from "../tracker/place.js"
import { useRead } from "../tracker/queries.js"
import { Panel } from "../ui/Page.js"
import { Empty, Loaded } from "../ui/states.js"
import { BurnUp } from "./BurnUp.js"

const maxCharges = 500

export const SprintBudget = () => {
  const sprints = useActiveSprint()
  const sprint = sprints.data?.items[0]
  const charges = useRead("sprints.transactions", sprint && { sprint: sprint.id, limit: maxCharges })
  const settings = <Link href="/settings/budget">{sprint?.budget ? "Change the budget" : "Set a budget"}</Link>
  return (
    <Panel title={sprint?.name ?? "Sprint"} actions={sprint && settings}>
      <Loaded from={sprints}>
        {() =>
          sprint === undefined ? (
            <Empty icon={ChartLine} title="No sprint has started">
              A budget limits how much agents finish before they must come back to you. {settings}
            </Empty>
          ) : (
            <div class="padded">
              <p class="row">
                <span>
                  <strong class="figure">{sprint.points_spent}</strong>{" "}
                  {sprint.budget === null ? "points spent, with no limit" : `of ${sprint.budget} points spent`}
                </span>
                {sprint.budget !== null && sprint.points_spent > sprint.budget && (
                  <span class="tag bad">Over budget</span>
                )}
                {sprint.limbo && <span class="tag warn">Waiting for its rituals</span>}
              </p>
              <Loaded from={charges}>{({ items }) => <BurnUp sprint={sprint} charges={items} />}</Loaded>
            </div>
          )
        }
      </Loaded>
    </Panel>
  )
}
