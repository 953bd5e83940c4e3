import { copyFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import { afterAll, beforeAll } from "vitest"
import { mintKey } from "../../../src/engine/accounts/keys.js"
import { addPerson } from "../../../src/engine/accounts/users.js"
import { type Engine, openEngine } from "../../../src/engine/Engine.js"
import { recordFailedMail } from "../../../src/engine/inbox/mail.js"
import { freshDatabase, serveEngine } from "../backings.js"
import { temporaryFolder } from "../folders.js"
import { request } from "../http.js"
import type { Case } from "./cases.js"

const run = (effect, scope) => Effect.runPromise(Scope.extend(effect, scope))
const newScope = () => Effect.runSync(Scope.make())
const close = (scope) => Effect.runPromise(Scope.close(scope, Exit.void))

const furnish = async ({ send, ids, keys }, engine) => {
  const write = (body) => Effect.runPromise(engine.stepsFor({}).asNobody("write", body))
  const as = async (caller, line, body?, expected = /^2/) => {
    const answer = await send(caller, line, body)
    if (!expected.test(`${answer.status}`)) throw new Error(`${line}: ${answer.status} ${answer.text}`)
    return answer.body
  }
  const make = async (name, line, body?, caller = "owner") => {
    const made = await as(caller, line, body)
    ids[name] = made.id
    return made
  }

  for (const name of ["owner", "admin", "member", "otherTeam"]) {
    ids[name] = await write((db) => addPerson(db, { name, email: `${name}@example.com` }))
    const minted = await write((db) => mintKey(db, { user_id: ids[name] }, "test"))
    keys[name] = minted.key
    ids[`${name}Key`] = minted.id
  }
  await as("owner", "POST /ops/accounts.setPassword", { input: { password: "long enough" } })
  await make("team", "POST /teams", { name: "Ours", key: "OURS" })
  await as("otherTeam", "POST /teams", { name: "Theirs", key: "THEIRS" })
  const invite = (name, role?) =>
    make("invitation", "POST /teams/{team}/invitations", { email: `${name}@example.com`, role })
  for (const role of ["admin", "member"])
    await as(role, `POST /teams/invitations/${(await invite(role, role)).token}/accept`)
  ids.invitationToken = (await invite("otherTeam")).token
  ids.signupToken = (await invite("invited")).token

  await make("project", "POST /teams/{team}/projects", { name: "App", key: "APP", default_sprint_budget: 50 })
  await make("otherProject", "POST /teams/{team}/projects", { name: "Web", key: "WEB" })
  await make("gone", "POST /teams/{team}/projects", { name: "Gone", key: "GONE" })
  await as("owner", "DELETE /projects/{gone}")
  const homes = {
    teamAgent: "teams/{team}",
    projectAgent: "projects/{project}",
    otherProjectAgent: "projects/{otherProject}"
  }
  for (const [name, home] of Object.entries(homes))
    keys[name] = (await make(name, `POST /${home}/agents`, { name })).api_key

  // Whatever belongs to the project says "private", which must never reach a caller outside it.
  await make("sprint", "POST /projects/{project}/sprints")
  await as("owner", "PATCH /sprints/{sprint}", { name: "private sprint" })
  await make("label", "POST /teams/{team}/labels", { name: "bug" })
  const issue = (name, fields) =>
    make(name, "POST /projects/{project}/issues", { title: `private login ${name}`, ...fields })
  ids.identifier = (await issue("issue", { label_ids: ["{label}"], sprint_id: "{sprint}" })).identifier
  ids.version = "1"
  await issue("child", { parent_id: "{issue}", due_date: "2030-01-01" })
  await issue("finished", { status: "done", estimate: 2 })
  await issue("gated", { assignee_id: "{member}" })
  await issue("held", {})
  await issue("deleted", {})
  await as("owner", "DELETE /issues/{deleted}")
  await as("projectAgent", "PATCH /issues/{held}", { status: "in_progress", assignee_id: "{projectAgent}" })
  await make("relation", "POST /issues/{issue}/relations", { related_issue_id: "{gated}" })
  await make("comment", "POST /issues/{issue}/comments", { content: "private @owner" }, "member")

  await make("document", "POST /teams/{team}/documents", { title: "private spec", project_id: "{project}" })
  await make("documentComment", "POST /documents/{document}/comments", { content: "private @owner" }, "member")
  await as("owner", "POST /documents/{document}/issues/{issue}")
  await as("owner", "POST /documents/{document}/labels/{label}")

  const ritual = (name, trigger, approval_mode, rest?) =>
    make(name, "POST /projects/{project}/rituals", { name, prompt: "Do it", trigger, approval_mode, ...rest })
  await ritual("retro", "every_sprint", "review")
  await ritual("release", "every_sprint", "gate")
  await ritual("review", "ticket_close", "review")
  await ritual("signOff", "ticket_close", "gate")
  await make("group", "POST /rituals/groups?project_id={project}", { name: "pool" })
  await make("template", "POST /teams/{team}/templates/from-project", { name: "base", project_id: "{project}" })
  await ritual("tests", "ticket_close", "auto", { run: "true" })
  await as("teamAgent", "POST /rituals/{review}/attest-issue/{gated}", { note: "private note" })
  await as("owner", "POST /rituals/{signOff}/complete-issue/{child}", { note: "private note" })
  const passed = { run: "true", container: null, exit_code: 0, git_commit: null, dirty: false, log: "private log" }
  await as("teamAgent", "POST /ops/attestations.recordRun", {
    input: { ritual: "{tests}", issue: "{gated}", ...passed }
  })
  await as("teamAgent", "PATCH /issues/{gated}", { status: "done" }, /409/)
  await write((db) => recordFailedMail(db, { issue_id: ids.gated, email: "admin@example.com" }))

  ids.entry = (await as("owner", "GET /inbox"))[0].id
  ids.loginCode = (await as("owner", "POST /ops/loginLinks.create", {})).code
}

/** For a file's tests: a server whose tracker has one of everything, and a caller of each kind. */
export const furnishedServer = (backing: "sqlite" | "postgres" = "sqlite") => {
  const ids: Record<string, string> = {}
  const keys: Record<string, string> = {}
  const folder = temporaryFolder()
  const scope = newScope()
  let copyScope = newScope()
  let copies = 0
  let isChanged = false
  let engine: Engine
  let origin: string

  const fill = (text: string, changes = {}) =>
    text.replace(/\{(\w+)\}/g, (whole, name) => changes[name] ?? ids[name] ?? whole)

  /** `changes` stand in for some of the ids in the path and the query. */
  const send = async (caller: string, line: string, body?: unknown, changes?: Record<string, string>) => {
    const answer = await request(origin, fill(line.replace(" ", " /api"), changes), {
      credential: keys[caller],
      body: body === undefined ? undefined : fill(typeof body === "string" ? body : JSON.stringify(body))
    })
    isChanged ||= !line.startsWith("GET") && ![401, 403, 404, 422].includes(answer.status)
    return answer
  }

  /** Goes back to the furnished state, on SQLite, and then makes a case's first requests. */
  const prepare = async ({ given = [] }: Pick<Case, "given"> = {}) => {
    if (isChanged && backing === "sqlite") {
      await close(copyScope)
      copyScope = newScope()
      const path = join(folder, `${copies++}.db`)
      copyFileSync(join(folder, "furnished.db"), path)
      engine = await run(openEngine({ path }), copyScope)
      await run(engine.store.driver.sql`pragma synchronous = off`, copyScope)
      isChanged = false
    }
    for (const [line, body] of given) await send("admin", line, body)
  }

  beforeAll(async () => {
    const location = backing === "postgres" ? await run(freshDatabase, scope) : { path: ":memory:" }
    engine = await run(openEngine(location, { create: true }), scope)
    const latest = { call: (...args) => engine.call(...args), stepsFor: (session) => engine.stepsFor(session) }
    origin = await run(serveEngine({ ...engine, ...latest }), scope)
    await furnish({ send, ids, keys }, engine)
    if (backing === "sqlite") await run(engine.store.driver.sql`vacuum into ${join(folder, "furnished.db")}`, scope)
  })
  afterAll(() => close(scope).then(() => close(copyScope)))

  return { send, prepare, origin: () => origin }
}
