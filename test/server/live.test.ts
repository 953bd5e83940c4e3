import { on, once } from "node:events"
import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Scope from "effect/Scope"
import WebSocket from "ws"
import { backings, makeWorld, serveEngine } from "../support/backings.js"

const connect = (origin: string, query: string, options = {}) =>
  Effect.acquireRelease(
    Effect.promise(async () => {
      const socket = new WebSocket(`${origin}/ws?${query}`, options)
      const messages = on(socket, "message")
      const closed = new Promise((settle) => socket.once("close", settle))
      await once(socket, "open")
      /** Every frame up to the first of that kind, such as `issue created`. */
      const until = (last: string) =>
        Effect.promise(async () => {
          const frames = []
          while (frames.at(-1)?.kind !== last) {
            const { entity, type, data } = JSON.parse((await messages.next()).value[0])
            frames.push({ kind: `${entity} ${type}`, data })
          }
          return frames
        })
      return { socket, until, closed: Effect.promise(() => closed) }
    }),
    ({ socket }) => Effect.sync(() => socket.terminate())
  )

const liveWorld = Effect.fnUntraced(function* (backing) {
  const world = yield* makeWorld(backing)
  const origin = yield* serveEngine(world.engine)
  return {
    ...world,
    origin,
    listen: (key, options?) => connect(origin, `token=${key}&team_id=${world.team.id}`, options)
  }
})

it.scoped.each(backings.filter((backing) => backing !== "remote"))("each change is a frame (%s)", (backing) =>
  Effect.gen(function* () {
    const { owner, issue, listen, ownerKey, agent } = yield* liveWorld(backing)
    yield* issue("before the stream")
    const { until } = yield* listen(ownerKey)
    const gives = (change, kind, data) =>
      Effect.tap(change, () => Effect.map(until(kind), (frames) => expect(frames.at(-1).data).toMatchObject(data)))

    const { id } = yield* gives(issue("two"), "issue created", { identifier: "APP-2", labels: [] })
    const about = { issue: "APP-2" }
    yield* gives(owner.call("issues.update", { ...about, title: "2" }), "issue updated", { title: "2" })
    const comment = yield* gives(owner.call("comments.create", { ...about, content: "a" }), "comment created", {
      content: "a"
    })
    yield* gives(owner.call("comments.delete", { ...about, comment: comment.id }), "comment deleted", { issue_id: id })
    yield* gives(owner.call("relations.create", { ...about, related: "APP-1" }), "relation created", {
      source_issue_id: id
    })
    yield* gives(owner.call("projects.update", { name: "New" }), "project updated", { name: "New" })
    yield* gives(owner.call("documents.create", { title: "Spec" }), "document created", { title: "Spec" })
    yield* gives(owner.call("sprints.close", {}), "sprint closed", { name: "Sprint 1" })

    const gate = { name: "sign-off", prompt: "Look", trigger: "ticket_close", approval_mode: "gate" }
    yield* owner.call("rituals.create", gate)
    const refused = Effect.flip((yield* agent("bot")).call("issues.move", { ...about, status: "done" }))
    yield* gives(refused, "activity intent_opened", { issue_identifier: "APP-2", limbo_type: "close" })
    const complete = owner.call("attestations.complete", { ...about, ritual: "sign-off", note: "Fine" })
    yield* gives(complete, "attestation completed", { issue_id: id })
    yield* gives(owner.call("issues.delete", about), "issue deleted", { id, identifier: "APP-2" })
  })
)

it.scoped("each new sprint is announced before what happens to it", () =>
  Effect.gen(function* () {
    const { owner, issue, listen, ownerKey } = yield* liveWorld("embedded")
    const { until } = yield* listen(ownerKey)
    yield* owner.call("sprints.close", {})
    yield* owner.call("sprints.get", {})
    yield* issue("last")
    const frames = (yield* until("issue created")).slice(0, -1)
    expect(frames.map(({ kind, data }) => `${kind} ${data.name} ${data.status}`)).toEqual([
      "sprint created Sprint 1 active",
      "sprint created Sprint 2 planned",
      "sprint created Sprint 3 planned",
      "sprint closed Sprint 1 completed",
      "sprint updated Sprint 1 completed",
      "sprint updated Sprint 2 active"
    ])
  })
)

it.scoped("a stream carries only its own inbox and the projects within reach", () =>
  Effect.gen(function* () {
    const { owner, issue, listen, person, ownerKey } = yield* liveWorld("embedded")
    const web = yield* owner.call("projects.create", { name: "Web", key: "WEB" })
    const [bo, ada] = [yield* listen((yield* person("Bo")).key), yield* listen(ownerKey)]
    const bot = yield* listen((yield* owner.call("agents.create", { name: "bot", project: web.id })).api_key)
    yield* issue("private")
    yield* owner.call("comments.create", { issue: "APP-1", content: "private @bo" })
    yield* owner.call("projects.update", { project: web.id, name: "Site" })

    const kinds = (client) => Effect.map(client.until("project updated"), (frames) => frames.map(({ kind }) => kind))
    expect(yield* kinds(bo)).toContain("inbox created")
    expect(yield* kinds(ada)).not.toContain("inbox created")
    expect(yield* kinds(bot)).toEqual(["project updated"])
  })
)

it.scoped("a stream is refused, or ended, with the original's codes", () =>
  Effect.gen(function* () {
    const { owner, listen, person, ownerKey, engine, team } = yield* liveWorld("embedded")
    expect(yield* (yield* listen("nonsense")).closed).toBe(4001)
    expect(yield* (yield* listen((yield* person("Eve", null)).key)).closed).toBe(4003)
    const fromAnotherSite = yield* Effect.flip(Effect.sandbox(listen(ownerKey, { origin: "https://example.com" })))
    expect(String(fromAnotherSite)).toContain("403")

    const bo = yield* person("Bo")
    const bot = yield* listen((yield* bo.call("agents.create", { name: "bot" })).api_key)
    yield* owner.call("members.remove", { user: "Bo" })
    expect(yield* bot.closed).toBe(4003)

    const scope = yield* Effect.scope
    const outlasting = yield* Effect.scoped(
      Effect.flatMap(serveEngine(engine), (origin) =>
        Scope.extend(connect(origin, `token=${ownerKey}&team_id=${team.id}`), scope)
      )
    )
    expect(yield* outlasting.closed).toBe(1001)
  })
)
