import { isClosed } from "../../schemas/chaotic/enums.js"
import type { Issue } from "../../schemas/chaotic/issues.js"
import { useRead } from "../tracker/queries.js"
import { Panel } from "../ui/Page.js"
import { RitualRow } from "./RitualRow.js"

export const IssueRituals = ({ issue }: { readonly issue: Issue }) => {
  const standing = useRead("attestations.ofIssue", { issue: issue.id }).data
  const rituals = standing ? [...standing.pending_rituals, ...standing.completed_rituals] : []
  return rituals.length === 0 ? null : (
    <Panel title="Rituals">
      <ul class="rows">
        {rituals.map((ritual) => (
          <RitualRow key={ritual.id} ritual={ritual} issue={issue.identifier} isOpen={!isClosed(issue.status)} />
        ))}
      </ul>
    </Panel>
  )
}
