// One good request for each route and operation, and who may make it. `{name}` is an id from `furnished.ts`.

const owner = ["owner"]
const admins = [...owner, "admin"]
const members = [...admins, "member"]
const project = [...members, "teamAgent", "projectAgent"]
const team = [...project, "otherProjectAgent"]
const people = [...members, "otherTeam"]
const anyone = [...team, "otherTeam"]
export const callers = [...anyone, "stranger"]

export interface Case {
  line: string
  allowed: ReadonlyArray<string>
  body?: unknown
  /** Requests that the admin makes first. */
  given?: ReadonlyArray<readonly [string, unknown?]>
  /** What the others get, where that is not 403. */
  refusal?: number | Record<string, number>
}

const may = (allowed, line, body?, rest?: Partial<Case>): Case => ({ line, allowed, body, ...rest })
const op = (allowed, name, input, rest?) => may(allowed, `POST /ops/${name}`, { input }, rest)

const closeSprint = ["POST /sprints/{sprint}/close"] as const
const inLimbo = { given: [closeSprint] }
const note = { note: "Done" }
const login = { email: "owner@example.com", password: "long enough" }

export const routeCases: ReadonlyArray<Case> = [
  may(callers, "POST /auth/signup", {
    ...login,
    email: "invited@example.com",
    name: "New",
    invitation: "{signupToken}"
  }),
  may(callers, "POST /auth/login", login),
  may(anyone, "GET /auth/me"),
  may(team, "GET /users/{member}"),
  may(anyone, "PATCH /users/me", { name: "Renamed" }),
  // Both of those who are refused with 400 own a team.
  may(["admin", "member"], "DELETE /users/me", undefined, { refusal: { owner: 400, otherTeam: 400 } }),
  may(anyone, "GET /api-keys"),
  may(people, "POST /api-keys", { name: "ci" }),
  may(["member"], "DELETE /api-keys/{memberKey}"),

  may(anyone, "GET /teams"),
  may(people, "POST /teams", { name: "New", key: "NEW" }),
  may(team, "GET /teams/{team}"),
  may(admins, "PATCH /teams/{team}", { name: "Renamed" }),
  may(owner, "DELETE /teams/{team}"),
  may(team, "GET /teams/{team}/members"),
  may(admins, "PATCH /teams/{team}/members/{member}", { role: "admin" }),
  may(members, "DELETE /teams/{team}/members/{member}"),
  may(admins, "DELETE /teams/{team}/members/{admin}"),
  may(admins, "GET /teams/{team}/invitations"),
  may(admins, "POST /teams/{team}/invitations", { email: "new@example.com" }),
  may(admins, "DELETE /teams/{team}/invitations/{invitation}"),
  may(["otherTeam"], "POST /teams/invitations/{invitationToken}/accept"),

  may(team, "GET /teams/{team}/agents"),
  may(members, "POST /teams/{team}/agents", { name: "bot" }),
  may(members, "POST /projects/{project}/agents", { name: "bot" }),
  may(team, "GET /agents/{teamAgent}"),
  may(admins, "PATCH /agents/{teamAgent}", { name: "Renamed" }),
  may(admins, "DELETE /agents/{teamAgent}"),
  may(admins, "POST /agents/{teamAgent}/keys"),

  may(team, "GET /teams/{team}/projects"),
  may([...members, "teamAgent"], "POST /teams/{team}/projects", { name: "New", key: "NEW" }),
  may(project, "GET /projects/{project}"),
  may(project, "PATCH /projects/{project}", { name: "Renamed" }),
  may(admins, "DELETE /projects/{project}"),
  may(team, "GET /teams/{team}/labels"),
  may(team, "POST /teams/{team}/labels", { name: "new" }),
  may(team, "GET /labels/{label}"),
  may(team, "PATCH /labels/{label}", { color: "#112233" }),
  may(admins, "DELETE /labels/{label}"),

  may(project, "GET /issues?project_id={project}"),
  may(team, "GET /issues?team_id={team}"),
  may(project, "GET /issues?sprint_id={sprint}"),
  may(team, "GET /issues/search?team_id={team}&q=login"),
  may(team, "GET /issues/activities?team_id={team}&limit=200"),
  may(team, "GET /issues/comments?team_id={team}"),
  may(project, "GET /projects/{project}/issues/ready"),
  may(team, "GET /teams/{team}/issues/ready"),
  may(project, "POST /projects/{project}/issues", { title: "New", label_ids: ["{label}"], parent_id: "{issue}" }),
  may(project, "POST /issues/batch-update", { issue_ids: ["{issue}", "{child}"], priority: "high" }),
  may(project, "GET /issues/identifier/{identifier}", undefined, { refusal: 404 }),
  may(project, "GET /issues/{issue}"),
  may(project, "PATCH /issues/{issue}", { title: "Renamed", due_date: "2030-01-01T00:00:00Z" }),
  may(project, "DELETE /issues/{issue}"),
  may(project, "POST /issues/{issue}/labels", { label_id: "{label}" }),
  may(project, "DELETE /issues/{issue}/labels/{label}"),
  may(project, "GET /issues/{gated}/activities"),
  may(project, "GET /issues/{issue}/description-revisions"),
  may(project, "GET /issues/{issue}/description-revisions/{version}"),
  may(project, "GET /issues/{issue}/sub-issues"),
  may(project, "GET /issues/{issue}/documents"),
  may(project, "GET /issues/{issue}/comments"),
  may(project, "POST /issues/{issue}/comments", { content: "Hello" }),
  may(["member"], "PATCH /issues/{issue}/comments/{comment}", { content: "Edited" }),
  may(["member"], "DELETE /issues/{issue}/comments/{comment}"),
  may(project, "GET /issues/{issue}/relations"),
  may(project, "POST /issues/{issue}/relations", { related_issue_id: "{child}", relation_type: "relates_to" }),
  may(project, "DELETE /issues/{issue}/relations/{relation}"),

  may(project, "GET /projects/{project}/sprints"),
  may(project, "POST /projects/{project}/sprints"),
  may(project, "GET /sprints/current?project_id={project}"),
  may(project, "GET /sprints/{sprint}"),
  may(project, "PATCH /sprints/{sprint}", { name: "Renamed" }),
  may(members, "PATCH /sprints/{sprint}", { budget: null }),
  may(project, "POST /sprints/{sprint}/close"),
  may(project, "GET /sprints/{sprint}/transactions"),

  may(project, "GET /projects/{project}/rituals"),
  may(admins, "POST /projects/{project}/rituals", { name: "new", prompt: "Do it", conditions: { estimate__gte: 3 } }),
  may(project, "GET /rituals/{retro}"),
  may(admins, "PATCH /rituals/{retro}", { prompt: "Changed" }),
  may(admins, "DELETE /rituals/{retro}"),
  may(project, "GET /rituals/groups?project_id={project}"),
  may(admins, "POST /rituals/groups?project_id={project}", { name: "new" }),
  may(project, "GET /rituals/groups/{group}"),
  may(admins, "PATCH /rituals/groups/{group}", { name: "renamed" }),
  may(admins, "DELETE /rituals/groups/{group}"),
  may(project, "GET /rituals/limbo?project_id={project}", undefined, inLimbo),
  may(project, "GET /rituals/history?project_id={project}"),
  may(project, "GET /rituals/pending-gates?project_id={project}"),
  may(project, "GET /rituals/pending-approvals?project_id={project}"),
  may(project, "GET /rituals/issue/{gated}/pending"),
  may(admins, "POST /rituals/force-clear-limbo?project_id={project}", undefined, inLimbo),
  may(admins, "POST /rituals/force-clear-ticket-limbo?issue_id={gated}"),
  may(project, "POST /rituals/{retro}/attest?project_id={project}", note, inLimbo),
  may(admins, "POST /rituals/{retro}/approve?project_id={project}", undefined, {
    given: [closeSprint, ["POST /rituals/{retro}/attest", note]]
  }),
  may(admins, "POST /rituals/{release}/complete?project_id={project}", note, inLimbo),
  may(project, "POST /rituals/{review}/attest-issue/{issue}", note),
  may(admins, "POST /rituals/{review}/approve-issue/{gated}"),
  may(admins, "POST /rituals/{signOff}/complete-issue/{gated}", note),

  may(team, "GET /teams/{team}/documents"),
  may(team, "POST /teams/{team}/documents", { title: "New", icon: "📄" }),
  may(project, "POST /teams/{team}/documents", { title: "New", icon: "📄", project_id: "{project}" }),
  may(project, "GET /documents/{document}"),
  may(project, "PATCH /documents/{document}", { content: "Changed" }),
  may(admins, "DELETE /documents/{document}"),
  may(project, "GET /documents/{document}/issues"),
  may(project, "POST /documents/{document}/issues/{child}"),
  may(project, "DELETE /documents/{document}/issues/{issue}"),
  may(project, "GET /documents/{document}/labels"),
  may(project, "POST /documents/{document}/labels/{label}"),
  may(project, "DELETE /documents/{document}/labels/{label}"),
  may(project, "GET /documents/{document}/revisions"),
  may(project, "GET /documents/{document}/revisions/{version}"),
  may(project, "GET /documents/{document}/comments"),
  may(project, "POST /documents/{document}/comments", { content: "Hello" }),
  may(["member"], "PATCH /documents/{document}/comments/{documentComment}", { content: "Edited" }),
  may(["member"], "DELETE /documents/{document}/comments/{documentComment}"),

  may(team, "GET /teams/{team}/templates"),
  may(admins, "POST /teams/{team}/templates", {
    name: "new",
    body: { version: 1, sections: { rituals: [{ name: "a", prompt: "b" }], settings: { default_sprint_budget: 5 } } }
  }),
  may(admins, "POST /teams/{team}/templates/from-project", { name: "new", project_id: "{project}" }),
  may(team, "GET /templates/{template}"),
  may(admins, "DELETE /templates/{template}"),
  may(admins, "POST /templates/{template}/apply", { project_id: "{otherProject}" }),

  may(anyone, "GET /inbox"),
  may(team, "GET /inbox/unread-count?team_id={team}"),
  may(team, "POST /inbox/mark-all-read?team_id={team}"),
  may(owner, "POST /inbox/{entry}/read"),
  may(owner, "POST /inbox/{entry}/archive")
]

const run = { run: "true", container: null, exit_code: 0, git_commit: null, dirty: false, log: "" }
const scope = { team_id: "{team}", project_id: "{project}" }

/** The operations that none of the original's routes is bound to. */
const operationCases: ReadonlyArray<Case> = [
  op([], "accounts.setUp", { owner: "Eve", name: "App" }, { refusal: { stranger: 403 } }),
  op(people, "accounts.setPassword", { password: "another one", current_password: login.password }),
  op(people, "loginLinks.create", {}),
  op(callers, "loginLinks.redeem", { code: "{loginCode}" }),
  op(project, "events.open", { kind: "issue", name: "{issue}" }),
  op(project, "events.next", { scope, cursor: "0", wait_ms: 0 }),
  op(project, "insight.prime", { project: "{project}" }),
  op(project, "insight.why", { issue: "{gated}" }),
  op(project, "insight.tree", { issue: "{gated}" }),
  op(project, "issues.held", { project: "{project}" }),
  op(project, "issues.show", { issue: "{issue}" }),
  op(project, "issues.claim", { issue: "{issue}" }),
  op(project, "issues.move", { issue: "{issue}", status: "in_review" }),
  op(project, "issues.shiftPriority", { issue: "{issue}", step: 1 }),
  op(project, "issues.markDuplicate", { issue: "{child}", original: "{issue}" }),
  op(project, "work.next", { project: "{project}" }),
  op(project, "work.awaitNext", { project: "{project}", wait_ms: 0 }),
  op(project, "work.renew", { issue: "{held}" }),
  op([...members, "projectAgent"], "work.release", { issue: "{held}" }, { refusal: { teamAgent: 409 } }),
  op(admins, "attestations.reject", { ritual: "{review}", issue: "{gated}", ...note }),
  op(project, "attestations.recordRun", { ritual: "{tests}", issue: "{gated}", ...run }),
  op(project, "attestations.runs", { ritual: "{tests}", issue: "{gated}" }),
  op(admins, "templates.startProject", { team: "{team}", name: "New", key: "NEW", template: "{template}" })
]

const ofProject = (input = {}) => `request=${JSON.stringify({ input: { project: "{project}", ...input } })}`
const file = (header) => `${JSON.stringify({ format: "workgate", version: 1, ...header })}\n{"end":true}\n`

/** Nobody reaches a whole store through a server. */
const transferCases: ReadonlyArray<Case> = [
  may(admins, `GET /import?${ofProject()}`),
  may(admins, `POST /import?${ofProject()}`, file({ scope: "issues", source: "beads" })),
  may([], `POST /import?${ofProject({ dryRun: true })}`, file({ scope: "store" })),
  may(project, `GET /export?${ofProject()}`),
  may(project, `GET /export?${ofProject({ what: "csv" })}`),
  may([], `GET /export?${ofProject({ what: "store" })}`, undefined, { refusal: { stranger: 403 } })
]

export const cases = [...routeCases, ...operationCases, ...transferCases]

/** A route without its query and the names of its parameters. */
export const patternOf = (line: string) => line.replace(/\?.*/, "").replace(/\{\w+\}|:\w+/g, "{}")
