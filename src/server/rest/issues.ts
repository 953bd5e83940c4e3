import * as Effect from "effect/Effect"
import { Refused } from "../../schemas/chaotic/errors.js"
import type { Event } from "../../schemas/chaotic/events.js"
import { created, limit, route } from "./binding.js"
import { addressesLabel } from "./failures.js"

const references = { assignee: "assignee_id", parent: "parent_id", sprint: "sprint_id", labels: "label_ids" }
const scope = { team: "team_id", project: "project_id" }

/** The original's clients count on an id, even for what nobody did. */
const withAuthor = (event: Event) => ({ ...event, user_id: event.user_id ?? "" })

const originalTypes =
  /^(created|updated|(status|priority)_changed|(un)?(assigned|labeled)|commented|(moved_to|removed_from)_sprint|ritual_(attested|approved)|intent_(opened|cleared|canceled)|lease_expired|email_delivery_failed)$/

/** An issue's history has a closed list of types, so one of our own becomes an update of a field of that name. */
const asOriginalType = (event: Event): Event =>
  originalTypes.test(event.activity_type)
    ? event
    : { ...event, activity_type: "updated", field_name: event.activity_type }

export const issueRoutes = [
  route("GET /issues", "issues.list", {
    ...limit(1000),
    names: {
      ...scope,
      assignee: "assignee_id",
      parent: "parent_id",
      sprint: "sprint_id",
      exclude_assignee: "exclude_assignee_id"
    },
    input: (input) => {
      if (input.project || input.team || (input.sprint && input.sprint !== "no_sprint")) return Effect.succeed(input)
      if (input.assignee) return Effect.succeed({ ...input, all_teams: true })
      return new Refused({ code: "no_scope", message: "Give project_id, team_id, sprint_id or assignee_id." })
    }
  }),
  route("GET /issues/search", "issues.list", {
    names: { ...scope, search: "q", status: "issue_status" },
    defaults: { limit: 50, sort_by: "updated" },
    requires: ["team", "search"]
  }),
  route("GET /projects/:project/issues/ready", "issues.ready", limit(50)),
  route("GET /teams/:team/issues/ready", "issues.ready", limit(50)),
  route("POST /projects/:project/issues", "issues.create", { ...created, names: references }),
  route("POST /issues/batch-update", "issues.updateSeveral", {
    names: { issues: "issue_ids", labels: "label_ids", add_labels: "add_label_ids" }
  }),
  route("GET /issues/identifier/:issue", "issues.get"),
  route("GET /issues/:issue", "issues.get"),
  route("PATCH /issues/:issue", "issues.update", { names: references, ignoresNull: ["labels", "lease_seconds"] }),
  route("DELETE /issues/:issue", "issues.delete"),
  route("GET /issues/:issue/sub-issues", "issues.children", limit(100)),
  route("GET /issues/:issue/description-revisions", "issues.revisions", limit(100)),
  route("GET /issues/:issue/description-revisions/:version", "issues.revision"),
  route("POST /issues/:issue/labels", "issues.update", {
    names: { add_labels: "label_id" },
    requires: ["add_labels"],
    ...addressesLabel
  }),
  route("DELETE /issues/:issue/labels/:remove_labels", "issues.update", { status: 200, ...addressesLabel }),

  route("GET /issues/:issue/comments", "comments.list", limit(100)),
  route("POST /issues/:issue/comments", "comments.create", created),
  route("PATCH /issues/:issue/comments/:comment", "comments.update"),
  route("DELETE /issues/:issue/comments/:comment", "comments.delete"),

  route("GET /issues/:issue/relations", "relations.list", limit(1000)),
  route("POST /issues/:issue/relations", "relations.create", { ...created, names: { related: "related_issue_id" } }),
  route("DELETE /issues/:issue/relations/:relation", "relations.delete"),

  route("GET /issues/activities", "events.list", {
    ...limit(50),
    names: scope,
    requires: ["team"],
    reply: ({ items }) => items.map(withAuthor)
  }),
  route("GET /issues/:issue/activities", "events.list", {
    ...limit(50),
    reply: ({ items }) => items.map(asOriginalType).map(withAuthor)
  })
]
