import { spawn } from "node:child_process"
import { once } from "node:events"
import * as Effect from "effect/Effect"
import { describe, expect, it, onTestFinished } from "vitest"
import { call as callTracker, layerEmbedded } from "../../src/chaotic.js"
import { builtPath } from "../support/built.js"
import { asAgent, initialised, makeWorkspace } from "../support/chaotic.js"
import { expectStrictSchemas, launchMcp } from "../support/mcp.js"

const connect = (workspace, args = [], cwd = workspace.cwd) =>
  launchMcp("chaotic", ["mcp", ...args], { cwd, env: { CHAOTIC_HOME: workspace.home } })

const asOwner = ({ store }, operation, input) =>
  Effect.runPromise(Effect.provide(callTracker(operation, input), layerEmbedded({ path: store })))

describe("chaotic mcp", () => {
  it("lists tools that suit a strict client, and answers a call of each", async () => {
    const workspace = await initialised()
    const { client, call } = await connect(workspace)
    const { tools } = await client.listTools()
    expectStrictSchemas(tools)
    expect(JSON.stringify(tools).length).toBeLessThan(12_000)

    const called = new Set()
    const json = async (name, args = {}) => {
      called.add(name)
      const result = await call(name, args)
      expect(result.json.error).toBeUndefined()
      return result.json
    }
    const one = { identifier: "APP-1" }

    expect(await json("issue_create", { title: "One", issue_type: "feat", estimate: 0, parent: null })).toMatchObject({
      ...one,
      issue_type: "feature",
      estimate: 0,
      creator_name: "app"
    })
    await json("issue_create", { title: "Two", parent: "APP-1" })
    expect(await json("issue_list", { limit: 1 })).toMatchObject({
      issues: [{ title: "Two" }],
      more: expect.stringMatching(/More/)
    })
    expect(await json("issue_list", { epic: "APP-1" })).toEqual({ issues: [expect.objectContaining({ title: "Two" })] })
    expect((await json("issue_ready")).issues).toHaveLength(2)
    const started = await json("issue_start", { ...one, lease_seconds: 60 })
    expect(Date.parse(started.lease_expires_at) - Date.parse(started.updated_at)).toBe(60_000)
    expect(await json("issue_update", { ...one, priority: "high" })).toMatchObject({ priority: "high" })
    expect(await json("issue_comment", { ...one, content: "Hi" })).toMatchObject({ content: "Hi" })
    expect(await json("issue_view", one)).toMatchObject({ comments: [{ content: "Hi" }], sub_issues: [{ number: 2 }] })
    expect(await json("issue_close", one)).toMatchObject({ status: "done" })
    expect(await json("issue_next", { issue_type: "task" })).toMatchObject({ issue: { title: "Two" } })
    expect(await json("issue_next")).toEqual({ issue: null })
    expect(await json("prime")).toMatchObject({ you: "app", claims: [{ title: "Two" }] })
    const two = { identifier: "APP-2" }
    expect(await json("issue_release", two)).toMatchObject({ status: "todo" })
    await asOwner(workspace, "rituals.create", { name: "tests", prompt: "Which?", trigger: "ticket_close" })
    await asOwner(workspace, "rituals.create", { name: "docs", prompt: "Where?", trigger: "ticket_close" })
    expect((await json("issue_why", two)).cannot_close).toHaveLength(2)
    expect(await json("ritual_attest", { ...two, ritual: "tests", note: "All" })).toMatchObject({ note: "All" })
    expect((await call("issue_close", two)).json).toMatchObject({ pending_rituals: [{ name: "docs" }] })
    expect(await json("issue_update", { ...two, attest: { docs: "README" } })).toMatchObject({ status: "done" })
    expect(await json("issue_list", { sprint: "current" })).toEqual({ issues: [] })
    expect((await json("activity_recent", { limit: 1 })).activities).toMatchObject([{ issue_identifier: "APP-2" }])
    const { id } = await json("doc_create", { title: "Plan", icon: "📄", is_global: true })
    expect((await json("doc_list", { all_projects: true })).documents).toMatchObject([{ id, project_id: null }])
    expect(await json("doc_view", { document_id: "plan" })).toMatchObject({ id, comments: [], linked_issues: [] })
    expect((await json("project_list")).projects).toMatchObject([{ key: "APP" }])
    expect(await json("await_event", { since: "0", include_self: true })).toMatchObject({ cursor: "1" })

    expect([...called].sort()).toEqual(tools.map(({ name }) => name).sort())
  })

  it("tells a refusal as a result, and only arguments that break the schema as an error", async () => {
    const { call } = await connect(await initialised())
    expect(await call("issue_view", { identifier: "APP-9" })).toMatchObject({
      isError: false,
      json: { error: 'No issue matches "APP-9".', code: "not_found" }
    })
    expect((await call("issue_update", { identifier: "APP-9" })).json.code).toBe("no_changes")
    expect((await call("issue_create", { title: "x", issue_type: "saga" })).json.error).toMatch(/issue_type/)
    expect(await call("issue_list", { limit: 501 })).toMatchObject({ isError: true, json: { code: "invalid" } })
  })

  it("outside the project, says how to name one, and takes --project", async () => {
    const workspace = await initialised()
    const lost = await connect(workspace, [], workspace.root)
    expect((await lost.call("issue_list")).json).toMatchObject({
      code: "no_project",
      hint: expect.stringMatching(/--project/)
    })
    const { call } = await connect(workspace, ["--project", "app"], workspace.root)
    expect((await call("issue_create", { title: "From afar" })).json.identifier).toBe("APP-1")
  })

  it("starts with no tracker, and works once there is one", async () => {
    const workspace = makeWorkspace()
    const { call } = await connect(workspace)
    expect((await call("issue_list")).json).toMatchObject({ code: "no_tracker" })
    await workspace.json("init --key APP")
    expect((await call("issue_list")).json).toEqual({ issues: [] })
  })

  it("misses nothing between two waits, and a cancelled wait holds nothing up", async () => {
    const workspace = await initialised()
    await workspace.json("issue create One")
    const { client, call } = await connect(workspace)
    const first = (await call("await_event", { identifier: "APP-1", timeout_seconds: 0 })).json
    expect(first.event).toBeNull()

    const cancel = new AbortController()
    const waiting = client.callTool({ name: "await_event", arguments: {} }, undefined, { signal: cancel.signal })
    cancel.abort()
    await expect(waiting).rejects.toThrow()

    await workspace.json("issue comment APP-1 Between", asAgent("other"))
    const second = (await call("await_event", { identifier: "APP-1", since: first.cursor })).json
    expect(second.event).toMatchObject({ new_value: "Between", cursor: second.cursor })
  })

  it("exits when its client does, even in the middle of a wait", async () => {
    const { cwd, home } = await initialised()
    const child = spawn(process.execPath, [builtPath("chaotic"), "mcp"], {
      cwd,
      env: { HOME: cwd, CHAOTIC_HOME: home }
    })
    onTestFinished(() => void child.kill("SIGKILL"))
    const send = (id, method, params) =>
      child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`)
    send(1, "tools/call", { name: "await_event", arguments: { timeout_seconds: 50 } })
    send(2, "ping", {})
    await once(child.stdout, "data")
    for (const stream of child.stdio) stream.destroy()
    expect(await once(child, "exit")).toEqual([0, null])
  }, 10_000)
})
