import { created, limit, route } from "./binding.js"
import { addressesLabel } from "./failures.js"

const placement = { project: "project_id", sprint: "sprint_id" }

export const documentRoutes = [
  route("GET /teams/:team/documents", "documents.list", {
    names: placement,
    defaults: { limit: 100, all_projects: true }
  }),
  route("POST /teams/:team/documents", "documents.create", {
    ...created,
    names: placement,
    defaults: { is_global: true }
  }),
  route("GET /documents/:document", "documents.get"),
  route("PATCH /documents/:document", "documents.update", { names: placement }),
  route("DELETE /documents/:document", "documents.delete"),
  route("GET /documents/:document/revisions", "documents.revisions", limit(100)),
  route("GET /documents/:document/revisions/:version", "documents.revision"),

  route("GET /issues/:issue/documents", "documents.linkedTo"),
  route("GET /documents/:document/issues", "documents.show", { reply: ({ linked_issues }) => linked_issues }),
  route("POST /documents/:document/issues/:issue", "documents.link", created),
  route("DELETE /documents/:document/issues/:issue", "documents.unlink"),

  route("GET /documents/:document/labels", "documents.get", { reply: ({ labels }) => labels }),
  route("POST /documents/:document/labels/:add_labels", "documents.update", {
    ...created,
    ...addressesLabel,
    reply: () => ({ message: "Label added to document" })
  }),
  route("DELETE /documents/:document/labels/:remove_labels", "documents.update", addressesLabel),

  route("GET /documents/:document/comments", "documents.comments", limit(100)),
  route("POST /documents/:document/comments", "documents.comment", created),
  route("PATCH /documents/:document/comments/:comment", "documents.editComment"),
  route("DELETE /documents/:document/comments/:comment", "documents.deleteComment")
]
