import { created, limit, route } from "./binding.js"
import { tellsOfUnknownTeam } from "./failures.js"

export const teamRoutes = [
  route("GET /teams", "teams.list"),
  route("POST /teams", "teams.create", created),
  route("GET /teams/:team", "teams.get", tellsOfUnknownTeam),
  route("PATCH /teams/:team", "teams.update", tellsOfUnknownTeam),
  route("DELETE /teams/:team", "teams.delete", tellsOfUnknownTeam),
  route("GET /teams/:team/members", "teams.members", limit(1000)),
  route("PATCH /teams/:team/members/:user", "members.setRole"),
  route("DELETE /teams/:team/members/:user", "members.remove"),
  route("GET /teams/:team/invitations", "invitations.list", limit(1000)),
  route("POST /teams/:team/invitations", "invitations.create", { ...created, ...tellsOfUnknownTeam }),
  route("DELETE /teams/:team/invitations/:invitation", "invitations.cancel"),
  route("POST /teams/invitations/:token/accept", "invitations.accept"),

  route("GET /teams/:team/projects", "projects.list", limit(100)),
  route("POST /teams/:team/projects", "projects.create", created),
  route("GET /projects/:project", "projects.get"),
  route("PATCH /projects/:project", "projects.update"),
  route("DELETE /projects/:project", "projects.delete"),

  route("GET /teams/:team/labels", "labels.list", limit(100)),
  route("POST /teams/:team/labels", "labels.create", created),
  route("GET /labels/:label", "labels.get"),
  route("PATCH /labels/:label", "labels.update"),
  route("DELETE /labels/:label", "labels.delete")
]
