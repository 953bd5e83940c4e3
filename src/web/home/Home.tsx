import { usePlace } from "../tracker/place.js"
import { Activity } from "../ui/Activity.js"
import { Page, Panel } from "../ui/Page.js"
import { Claims } from "./Claims.js"
import { SprintBudget } from "./SprintBudget.js"
import { Waiting } from "./Waiting.js"

export const Home = () => {
  const { project } = usePlace()
  return (
    <Page title={project.name}>
      <div class="split even">
        <div class="stack">
          <Waiting />
          <Claims />
        </div>
        <div class="stack">
          <SprintBudget />
          <Panel title="Recent activity">
            <Activity of={{ project: project.id }} />
          </Panel>
        </div>
      </div>
    </Page>
  )
}
