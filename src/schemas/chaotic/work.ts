import * as Schema from "effect/Schema"
import { issueTypes } from "./enums.js"
import { Conflict } from "./errors.js"
import { maxWaitMillis } from "./events.js"
import { Message, optional, Ref, several, whole } from "./fields.js"
import { Issue, issueFields, lease, readyFilters } from "./issues.js"
import { steps, write } from "./operation.js"

const wanted = () => ({
  ...readyFilters(),
  /** Those assigned to the caller, as well as to nobody. */
  include_mine: optional(Schema.Boolean),
  label: several(Ref),
  issue_type: optional(Schema.Literal(...issueTypes)),
  /** The ids of issues to pass over. */
  except: several(Ref),
  /** The caller's own unfinished claim comes before any other work. */
  resume: optional(Schema.Boolean)
})

export const operations = {
  /** Claims the best ready issue, or gives null. If a project's rules bar all that are ready, it is refused. */
  next: write(
    () => ({ ...wanted(), ...lease() }),
    () => Schema.NullOr(Schema.Struct({ ...issueFields(), resumed: Schema.Boolean }))
  ),
  /** Waits for up to `wait_ms` until `next` has something to claim. It claims nothing, so a waiter may vanish. */
  awaitNext: steps(
    () => ({ ...wanted(), wait_ms: whole(0, maxWaitMillis) }),
    () => Schema.Struct({ found: Schema.Boolean })
  ),
  /** Extends the caller's claim if they still hold it, and never takes one. */
  renew: write(
    () => ({ issue: Ref, ...lease() }),
    () => Schema.Struct({ held: Schema.Boolean, issue: Issue })
  ),
  /** Puts a started issue back in todo, with no assignee. */
  release: write(
    () => ({ issue: Ref, comment: optional(Message) }),
    () => Issue
  )
}

export const isHeldBy = (issue: Pick<Issue, "status" | "assignee_id">, userId: string) =>
  issue.status === "in_progress" && issue.assignee_id === userId

/** A person may release anyone's claim, and an agent only its own. */
export const refusalToRelease = (issue: Omit<Issue, "labels">, caller: { id: string; isAgent: boolean }) => {
  const { identifier, status, assignee_id, assignee_name } = issue
  if (isHeldBy(issue, caller.id) || (status === "in_progress" && !caller.isAgent)) return undefined
  return new Conflict({
    code: "not_claimed",
    message:
      status === "in_progress"
        ? `${identifier} is with ${assignee_name ?? assignee_id ?? "nobody"}, so you have no claim to give back.`
        : `${identifier} is ${status}, so there is no claim to give back.`,
    hint: "See your claims with: chaotic issue mine --status in_progress"
  })
}
