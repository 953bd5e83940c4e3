import type { WaitingIssue } from "../../schemas/chaotic/attestations.js"
import { created, limit, route } from "./binding.js"

const inProject = { names: { project: "project_id" }, inQuery: ["project"] } as const
const ofProject = { ...inProject, requires: ["project"] } as const
const grouped = { names: { group: "group_id" } }

const atGates = ({ pending_approvals, ...issue }: WaitingIssue) => {
  const pending_gates = pending_approvals
    .filter(({ approval_mode }) => approval_mode === "gate")
    .map(({ approval_mode: _mode, attestation_note: _note, ...gate }) => gate)
  return pending_gates.length > 0 ? [{ ...issue, pending_gates }] : []
}

export const gateRoutes = [
  route("GET /projects/:project/sprints", "sprints.list", { ...limit(100), names: { status: "sprint_status" } }),
  route("POST /projects/:project/sprints", "sprints.get"),
  route("GET /sprints/current", "sprints.get", ofProject),
  route("GET /sprints/:sprint", "sprints.get"),
  route("PATCH /sprints/:sprint", "sprints.update"),
  route("POST /sprints/:sprint/close", "sprints.close"),
  route("GET /sprints/:sprint/transactions", "sprints.transactions", limit(100)),

  route("GET /projects/:project/rituals", "rituals.list", limit(1000)),
  route("POST /projects/:project/rituals", "rituals.create", { ...created, ...grouped }),
  route("GET /rituals/:ritual", "rituals.get"),
  route("PATCH /rituals/:ritual", "rituals.update", grouped),
  route("DELETE /rituals/:ritual", "rituals.delete"),

  route("GET /rituals/groups", "ritualGroups.list", { ...limit(1000), ...ofProject }),
  route("POST /rituals/groups", "ritualGroups.create", { ...created, ...ofProject }),
  route("GET /rituals/groups/:group", "ritualGroups.get"),
  route("PATCH /rituals/groups/:group", "ritualGroups.update"),
  route("DELETE /rituals/groups/:group", "ritualGroups.delete"),

  route("GET /rituals/limbo", "attestations.ofSprint", ofProject),
  route("GET /rituals/issue/:issue/pending", "attestations.ofIssue"),
  route("GET /rituals/history", "attestations.history", { ...limit(50), ...ofProject }),
  route("GET /rituals/pending-approvals", "attestations.waiting", ofProject),
  route("GET /rituals/pending-gates", "attestations.waiting", {
    ...ofProject,
    reply: ({ items }) => items.flatMap(atGates)
  }),
  route("POST /rituals/force-clear-limbo", "attestations.forceClearSprint", ofProject),
  route("POST /rituals/force-clear-ticket-limbo", "attestations.forceClearIssue", {
    names: { issue: "issue_id" },
    inQuery: ["issue"],
    requires: ["issue"]
  }),
  ...(["attest", "complete", "approve"] as const).flatMap((action) => [
    route(`POST /rituals/:ritual/${action}`, `attestations.${action}`, inProject),
    route(`POST /rituals/:ritual/${action}-issue/:issue`, `attestations.${action}`)
  ])
]
