import * as Effect from "effect/Effect"
import { briefing, briefingLimits } from "../../schemas/chaotic/briefing.js"
import type { Ritual } from "../../schemas/chaotic/rituals.js"
import { withinReach } from "../access.js"
import { type IssueRow, selectIssues } from "../issues/lookup.js"
import { listReady } from "../issues/ready.js"
import { resolveProject } from "../projects/projects.js"
import { limitTo, page } from "../rows.js"
import { activeSprint } from "../sprints/sprints.js"
import type { InputTo, Tx } from "../Tx.js"

const latestComments = ({ sql }: Tx, issueId: string) =>
  Effect.map(
    sql<{ author_name: string; content: string }>`
      select u.name as author_name, c.content from comments c join users u on u.id = c.author_id
      where c.issue_id = ${issueId} order by c.created_at desc, c.seq desc ${limitTo(sql, briefingLimits.comments)}`,
    (comments) => comments.toReversed()
  )

export const prime = Effect.fnUntraced(function* (tx: Tx, input: InputTo<"insight", "prime">) {
  const { sql, caller } = tx
  const project = yield* resolveProject(tx, input.project)
  const held = sql`i.assignee_id = ${caller.id} and i.status = 'in_progress' and ${withinReach(tx, "i")}`
  const claims = yield* page<IssueRow>(tx, selectIssues(tx, sql`where ${held} order by i.updated_at desc, i.seq`), {
    limit: briefingLimits.claims
  })
  return briefing({
    you: caller.name,
    project: project.key,
    claims: {
      more: claims.more,
      items: yield* Effect.forEach(claims.items, (issue) =>
        Effect.map(latestComments(tx, issue.id), (comments) => ({ ...issue, comments }))
      )
    },
    ready: yield* listReady(tx, { project: project.id, limit: briefingLimits.ready }),
    sprint: yield* activeSprint(tx, project.id),
    rituals: yield* sql<Ritual>`
      select r.name, r."trigger", r.approval_mode, r.run from rituals r
      where r.project_id = ${project.id} and r.is_active = 1 order by r.created_at, r.name`
  })
})
