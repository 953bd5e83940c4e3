import { Coffee } from "lucide-preact"
import { IssueLink } from "../issues/marks.js"
import { useRead } from "../tracker/queries.js"
import { Panel, useLimit } from "../ui/Page.js"
import { Empty, Loaded } from "../ui/states.js"
import { span, useNow } from "../ui/Time.js"
import { Who } from "../ui/Who.js"

/** Who holds which issue, and for how long. */
export const Claims = () => {
  const now = useNow()
  const { limit, showMore } = useLimit(20)
  const claims = useRead("issues.held", { limit }, { keepsLast: true })
  return (
    <Panel title="Being worked on" count={claims.data?.more ? undefined : claims.data?.items.length}>
      <Loaded from={claims}>
        {({ items, more }) => (
          <>
            {items.length === 0 && (
              <Empty icon={Coffee} title="Nobody holds an issue">
                An agent takes one with <code>chaotic issue next</code>.
              </Empty>
            )}
            <ul class="rows">
              {items.map((issue) => (
                <li key={issue.id} class="claim">
                  <IssueLink {...issue} />
                  <div class="row">
                    <Who name={issue.assignee_name} />
                    <span class="quiet">
                      for {span(now - Date.parse(issue.held_since))}
                      {issue.lease_expires_at && ` · claim ends in ${span(Date.parse(issue.lease_expires_at) - now)}`}
                    </span>
                  </div>
                </li>
              ))}
            </ul>
            {more && showMore}
          </>
        )}
      </Loaded>
    </Panel>
  )
}
