import * as Schema from "effect/Schema"
import { NullableNumber, NullableString, optional, Ref } from "./fields.js"
import { read } from "./operation.js"

export const Briefing = Schema.suspend(() =>
  Schema.Struct({
    you: Schema.String,
    project: Schema.String,
    claims: Schema.Array(
      Schema.Struct({
        identifier: Schema.String,
        title: Schema.String,
        lease_expires_at: NullableString,
        /** The latest, oldest first. */
        comments: Schema.Array(Schema.Struct({ author_name: NullableString, content: Schema.String }))
      })
    ),
    more_claims: Schema.Boolean,
    ready: Schema.Array(Schema.Struct({ identifier: Schema.String, priority: Schema.String, title: Schema.String })),
    more_ready: Schema.Boolean,
    sprint: Schema.NullOr(
      Schema.Struct({ name: Schema.String, budget: NullableNumber, points_spent: Schema.Number, limbo: Schema.Boolean })
    ),
    /** `needs` is `note`, `check`, `review` or `gate`. */
    rituals: Schema.Array(Schema.Struct({ name: Schema.String, trigger: Schema.String, needs: Schema.String })),
    more_rituals: Schema.Boolean
  })
)
export type Briefing = typeof Briefing.Type

export const Obstacle = Schema.suspend(() =>
  Schema.Struct({ code: Schema.String, message: Schema.String, hint: optional(Schema.String) })
)
export type Obstacle = typeof Obstacle.Type

export const Tree = Schema.suspend(() =>
  Schema.Struct({
    /** Each issue once, the root first. The title is null for one that is out of the caller's reach. */
    issues: Schema.Array(
      Schema.Struct({
        identifier: Schema.String,
        title: NullableString,
        status: Schema.String,
        blocked_by: Schema.Array(Schema.String),
        children: Schema.Array(Schema.String)
      })
    ),
    /** Whether it stopped at its limit. */
    more: Schema.Boolean
  })
)
export type Tree = typeof Tree.Type

export const operations = {
  /** What an agent with no context needs, cut to about 2 KB. */
  prime: read(
    () => ({ project: optional(Ref) }),
    () => Briefing
  ),
  /** All that keeps an issue out of `ready`, and that the caller would be refused for. It changes nothing. */
  why: read(
    () => ({ issue: Ref }),
    () =>
      Schema.Struct({
        identifier: Schema.String,
        title: Schema.String,
        status: Schema.String,
        ready: Schema.Boolean,
        not_ready: Schema.Array(Obstacle),
        cannot_start: Schema.Array(Obstacle),
        cannot_close: Schema.Array(Obstacle)
      })
  ),
  /** An issue's blockers and children, and theirs in turn. */
  tree: read(
    () => ({ issue: Ref }),
    () => Tree
  )
}
