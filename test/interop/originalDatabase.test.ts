import { describe, expect, test } from "vitest"
import { makeWorkspace } from "../support/chaotic.js"

const origin = process.env.WORKGATE_TEST_ORIGINAL_SERVER
const database = process.env.WORKGATE_TEST_ORIGINAL_DATABASE

const client = (origin: string, credential?: string) => async (route: string, body?: object) => {
  const [method, path] = route.split(" ")
  const headers = { "content-type": "application/json", ...(credential && { authorization: `Bearer ${credential}` }) }
  const response = await fetch(`${origin}/api${path}`, { method, headers, body: body && JSON.stringify(body) })
  return Object.assign(await response.json(), response.ok ? {} : { refused: response.status })
}

describe.skipIf(!origin || !database)("the database of a running original (WORKGATE_TEST_ORIGINAL_DATABASE)", () => {
  test("moves whole, and our server then answers as the original did", async () => {
    const key = `M${Math.random().toString(36).slice(2, 8).toUpperCase()}`
    const login = { email: `${key.toLowerCase()}@example.com`, password: `pässword ${"long ".repeat(10)}` }
    await client(origin)("POST /auth/signup", { ...login, name: "Ada" })
    const ada = client(origin, (await client(origin)("POST /auth/login", login)).access_token)
    const post = async (path, body = {}) => {
      const made = await ada(`POST ${path}`, body)
      expect(made).not.toHaveProperty("refused")
      return made
    }
    const team = `/teams/${(await post("/teams", { name: "Team", key })).id}`
    const { id: projectId } = await post(`${team}/projects`, { name: "App", key, default_sprint_budget: 10 })
    const project = `/projects/${projectId}`
    const personal = await post("/api-keys", { name: "script" })
    const agent = await post(`${project}/agents`, { name: "bot" })
    const bot = client(origin, agent.api_key)
    const label = await post(`${team}/labels`, { name: "ui" })
    const sprint = await post(`${project}/sprints`, { name: "Now" })
    const one = await post(`${project}/issues`, {
      title: "One",
      label_ids: [label.id],
      estimate: 3,
      sprint_id: sprint.id
    })
    const two = await post(`${project}/issues`, {
      title: "Two",
      parent_id: one.id,
      due_date: "2030-01-02",
      priority: "high"
    })
    await post(`/issues/${one.id}/relations`, { related_issue_id: two.id, relation_type: "blocks" })
    await ada(`PATCH /issues/${one.id}`, { status: "done", description: "Edited", issue_type: "tech_debt" })
    await bot(`POST /issues/${two.id}/comments`, { content: "Hello @Ada" })
    const ritual = (name, more) =>
      post(`${project}/rituals`, { name, prompt: "Do it", trigger: "ticket_close", ...more })
    const review = await ritual("review", { conditions: { priority__in: ["high"] } })
    const gate = await ritual("sign-off", { approval_mode: "gate" })
    expect(await bot(`PATCH /issues/${two.id}`, { status: "done" })).toMatchObject({ refused: 409 })
    await bot(`POST /rituals/${review.id}/attest-issue/${two.id}`, { note: "Looked" })
    const document = await post(`${team}/documents`, { title: "Plan", content: "Steps", project_id: projectId })
    await post(`/documents/${document.id}/issues/${one.id}`)
    await post(`/documents/${document.id}/labels/${label.id}`)
    await post(`/documents/${document.id}/comments`, { content: "Fine" })
    await post(`${team}/templates/from-project`, { name: "ours", project_id: projectId })
    await post(`${team}/invitations`, { email: "bo@example.com" })
    await post(`/sprints/${sprint.id}/close`)

    const workspace = makeWorkspace()
    const report = await workspace.json(["import", database])
    expect(report).toMatchObject({ format: "chaotic", whole_store: true })
    expect(await workspace.json(["import", database])).toMatchObject({ records: { teams: { updated: 0 } } })
    const { url } = await workspace.serve()
    const ours = client(url, personal.key)
    const teamId = team.split("/")[2]
    const withoutLease = ({ lease_expires_at: _, ...rest }) => rest
    const comparable = (reply) =>
      JSON.parse(JSON.stringify([reply].flat().map(withoutLease)), (name, value) =>
        name === "last_used_at" ? undefined : /^\d{4}-.*T/.test(value) ? Date.parse(value) : value
      ).sort((a, b) => `${a.id}`.localeCompare(b.id))
    for (const path of [
      ...["/auth/me", "/api-keys", team, project, `${team}/members`, `${team}/agents`, `${team}/invitations`],
      ...[
        `${team}/templates`,
        `${team}/labels`,
        `${project}/sprints`,
        `${project}/rituals`,
        `/inbox?team_id=${teamId}`
      ],
      ...[one, two].flatMap(({ id }) =>
        ["", "/comments", "/relations", "/activities"].map((part) => `/issues/${id}${part}`)
      ),
      ...["", "/comments", "/revisions"].map((part) => `/documents/${document.id}${part}`),
      ...[`/sprints/${sprint.id}/transactions`, `/rituals/issue/${two.id}/pending`]
    ]) {
      const theirs = await ada(`GET ${path}`)
      expect.soft(theirs, path).not.toHaveProperty("refused")
      expect.soft(comparable(await ours(`GET ${path}`)), path).toMatchObject(comparable(theirs))
    }

    expect(await client(url, agent.api_key)("GET /auth/me")).toMatchObject({ name: "bot", is_agent: true })
    expect(await client(url)("POST /auth/login", login)).toHaveProperty("access_token")
    await ours(`POST /rituals/${gate.id}/complete-issue/${two.id}`, { note: "Signed" })
    expect(await ours(`GET /issues/${two.id}`)).toMatchObject({ status: "done" })
    expect(await ours(`POST ${project}/issues`, { title: "Three" })).toMatchObject({ identifier: `${key}-3` })
  })
})
