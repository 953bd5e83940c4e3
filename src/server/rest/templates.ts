import { created, route } from "./binding.js"

const ofProject = { names: { project: "project_id" }, requires: ["project"] } as const

export const templateRoutes = [
  route("GET /teams/:team/templates", "templates.list"),
  route("POST /teams/:team/templates", "templates.create", created),
  route("POST /teams/:team/templates/from-project", "templates.snapshot", { ...created, ...ofProject }),
  route("GET /templates/:template", "templates.get"),
  route("DELETE /templates/:template", "templates.delete"),
  route("POST /templates/:template/apply", "templates.apply", ofProject)
]
