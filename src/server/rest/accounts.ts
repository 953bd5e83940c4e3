import { created, limit, route } from "./binding.js"
import { tellsOfUnknownTeam } from "./failures.js"

export const accountRoutes = [
  route("POST /auth/signup", "accounts.signUp", created),
  route("POST /auth/login", "accounts.logIn"),
  route("GET /auth/me", "accounts.me"),
  route("GET /users/:user", "accounts.get"),
  route("PATCH /users/me", "accounts.update"),
  route("DELETE /users/me", "accounts.delete"),
  route("GET /api-keys", "accounts.keys", limit(1000)),
  route("POST /api-keys", "accounts.createKey", created),
  route("DELETE /api-keys/:key", "accounts.revokeKey"),

  route("GET /teams/:team/agents", "agents.list", tellsOfUnknownTeam),
  route("POST /teams/:team/agents", "agents.create", { ...created, ...tellsOfUnknownTeam }),
  route("POST /projects/:project/agents", "agents.create", created),
  route("GET /agents/:agent", "agents.get"),
  route("PATCH /agents/:agent", "agents.update"),
  route("DELETE /agents/:agent", "agents.delete"),
  route("POST /agents/:agent/keys", "agents.createKey", created)
]
