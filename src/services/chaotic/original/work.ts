import * as Effect from "effect/Effect"
import type { TrackerError } from "../../../schemas/chaotic/errors.js"
import type { Issue } from "../../../schemas/chaotic/issues.js"
import { fold } from "../../../schemas/chaotic/names.js"
import type { DecodedInput } from "../../../schemas/chaotic/operation.js"
import { isHeldBy, type operations, refusalToRelease } from "../../../schemas/chaotic/work.js"
import type { Adapters, Api } from "./api.js"
import { listIssues, listReady } from "./issueList.js"
import { editIssue } from "./issueWrites.js"
import * as lookups from "./lookups.js"

type Wanted = DecodedInput<typeof operations.next>

const pollMillis = 2000

/** What `next` would try, best first. */
const candidates = Effect.fnUntraced(function* (api: Api, wanted: Wanted) {
  const { project, team, all_projects, mine, include_assigned, include_mine, label = [], issue_type } = wanted
  const reach = { project, team, all_projects }
  const me = yield* api.me
  if (wanted.resume) {
    const own = yield* listIssues(api, { ...reach, assignee: me.id, status: ["in_progress"], order: "asc" })
    if (own.items.length > 0) return own.items
  }
  const { items } = yield* listReady(api, { ...reach, mine, include_assigned: include_assigned || include_mine })
  const except = new Set(wanted.except)
  return items.filter(
    (issue) =>
      !except.has(issue.id) &&
      issue.issue_type === (issue_type ?? issue.issue_type) &&
      (!include_mine || (issue.assignee_id ?? me.id) === me.id) &&
      label.every((wanted) => issue.labels.some(({ name }) => fold(name) === fold(wanted)))
  )
})

const claim = (api: Api, issue: Issue, assignee: string, lease_seconds: number | undefined) =>
  editIssue(api, issue, { status: "in_progress", assignee, lease_seconds })

const isTaken = ({ code }: TrackerError) => ["already_claimed", "intent_in_flight", "not_found"].includes(code)

export const work: Adapters<"work"> = {
  next: Effect.fnUntraced(function* (api, wanted) {
    const me = yield* api.me
    for (const listed of yield* candidates(api, wanted)) {
      const claimed = yield* Effect.gen(function* () {
        // The list is stale after a lost race, and a claim would reopen an issue that the winner has since finished.
        const issue = yield* lookups.issue(api, listed.id)
        return issue.status === listed.status ? yield* claim(api, issue, me.id, wanted.lease_seconds) : undefined
      }).pipe(Effect.catchIf(isTaken, () => Effect.succeed(undefined)))
      if (claimed) return { ...claimed, resumed: isHeldBy(listed, me.id) }
    }
    return null
  }),

  awaitNext: (api, { wait_ms, ...wanted }) =>
    Effect.map(Effect.delay(candidates(api, wanted), Math.min(wait_ms, pollMillis)), ({ length }) => ({
      found: length > 0
    })),

  renew: Effect.fnUntraced(function* (api, input) {
    const [issue, me] = [yield* lookups.issue(api, input.issue), yield* api.me]
    const held = isHeldBy(issue, me.id)
    // Without a status, so that an issue closed in the meantime stays closed.
    return { held, issue: held ? yield* editIssue(api, issue, { lease_seconds: input.lease_seconds }) : issue }
  }),

  release: Effect.fnUntraced(function* (api, { comment, ...input }) {
    const [issue, me] = [yield* lookups.issue(api, input.issue), yield* api.me]
    yield* refusalToRelease(issue, { id: me.id, isAgent: me.is_agent }) ?? Effect.void
    return yield* editIssue(api, issue, { status: "todo", assignee: null, comment })
  })
}
