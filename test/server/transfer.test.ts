import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { makeWorld } from "../support/backings.js"
import { jsonLines } from "../support/transfer.js"

it.scoped("the server's own routes give no caller a whole store, and a stranger nothing", () =>
  Effect.gen(function* () {
    const world = yield* makeWorld("remote")
    const stranger = yield* world.person("Bo", null)
    const statusOf = (key, path, input, body?) =>
      Effect.promise(async () => {
        const query = new URLSearchParams({ request: JSON.stringify({ input, session: { asOwner: true } }) })
        const options = { method: body ? "POST" : "GET", body, headers: key ? { authorization: `Bearer ${key}` } : {} }
        const response = await fetch(`${world.origin}/api/${path}?${query}`, options)
        return response.arrayBuffer().then(() => response.status)
      })
    const project = world.project.id
    const file = (header) => jsonLines({ format: "workgate", version: 1, ...header }, { end: true })
    const issues = file({ scope: "issues", source: "beads" })

    expect(yield* statusOf(world.ownerKey, "export", { project })).toBe(200)
    expect(yield* statusOf(world.ownerKey, "import", { project }, issues)).toBe(200)
    expect(yield* statusOf(world.ownerKey, "import", { project }, "not JSON")).toBe(422)
    expect(yield* statusOf(world.ownerKey, "export", { what: "store" })).toBe(403)
    expect(yield* statusOf(world.ownerKey, "import", { project }, file({ scope: "store" }))).toBe(403)
    for (const [key, status] of [
      [stranger.key, 403],
      [undefined, 401]
    ]) {
      expect(yield* statusOf(key, "export", { project })).toBe(status)
      expect(yield* statusOf(key, "import", { project }, issues)).toBe(status)
    }
  })
)
