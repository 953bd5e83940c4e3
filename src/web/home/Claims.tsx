import { Coffee } from "lucide-preact"
import { IssueLink } from "../issues/marks.js"
import { Panel } from "../ui/Page.js"
import { Rows, useGrowingList } from "../ui/Rows.js"
import { Empty } from "../ui/states.js"
import { span, useNow } from "../ui/Time.js"
import { Who } from "../ui/Who.js"

/** Who holds which issue, and for how long. */
export const Claims = () => {
  const now = useNow()
  const claims = useGrowingList("issues.held", {}, 20)
  const { data } = claims.from
  return (
    <Panel title="Being worked on" count={data?.more ? undefined : data?.items.length}>
      <Rows
        {...claims}
        rowClass="claim"
        empty={
          <Empty icon={Coffee} title="Nobody holds an issue">
            An agent takes one with <code>chaotic issue next</code>.
          </Empty>
        }
      >
        {(issue) => (
          <>
            <IssueLink {...issue} />
            <div class="row">
              <Who name={issue.assignee_name} />
              <span class="quiet">
                for {span(now - Date.parse(issue.held_since))}
                {issue.lease_expires_at && ` · claim ends in ${span(Date.parse(issue.lease_expires_at) - now)}`}
              </span>
            </div>
          </>
        )}
      </Rows>
    </Panel>
  )
}
