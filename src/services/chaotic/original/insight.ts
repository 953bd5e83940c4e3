import * as Effect from "effect/Effect"
import { briefing, briefingLimits } from "../../../schemas/chaotic/briefing.js"
import type { Comment } from "../../../schemas/chaotic/comments.js"
import type { Issue } from "../../../schemas/chaotic/issues.js"
import type { Ritual } from "../../../schemas/chaotic/rituals.js"
import type { Sprint } from "../../../schemas/chaotic/sprints.js"
import { walkTree } from "../../../schemas/chaotic/walkTree.js"
import { type Adapters, path } from "./api.js"
import { listIssues, listReady } from "./issueList.js"
import * as lookups from "./lookups.js"
import { relationsOf } from "./relations.js"

const together = { concurrency: "unbounded" } as const

export const insight: Adapters<"insight"> = {
  prime: Effect.fnUntraced(function* (api, input) {
    const [me, { id, key }] = yield* Effect.all([api.me, lookups.project(api, input.project)], together)
    const held = { all_teams: true, assignee: me.id, status: ["in_progress" as const], limit: briefingLimits.claims }
    const withComments = (issue: Issue) =>
      Effect.map(api.all<Comment>(path`/issues/${issue.id}/comments`), (comments) => ({ ...issue, comments }))
    const facts = {
      claims: Effect.flatMap(listIssues(api, { ...held, sort_by: "updated" }), ({ items, more }) =>
        Effect.map(Effect.forEach(items, withComments, together), (items) => ({ items, more }))
      ),
      ready: listReady(api, { project: id, limit: briefingLimits.ready }),
      sprint: Effect.map(api.all<Sprint>(path`/projects/${id}/sprints`, { sprint_status: "active" }), ([one]) => one),
      rituals: api.all<Ritual>(path`/projects/${id}/rituals`)
    }
    return briefing({ you: me.name, project: key, ...(yield* Effect.all(facts, together)) })
  }),

  tree: Effect.fnUntraced(function* (api, input) {
    return yield* walkTree(yield* lookups.issue(api, input.issue), (id) =>
      Effect.all(
        { relations: relationsOf(api, id), children: api.all<Issue>(path`/issues/${id}/sub-issues`) },
        together
      )
    )
  })
}
