import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Random from "effect/Random"
import { openEmbedded } from "../../../src/services/chaotic/embedded.js"
import { makeWorld, postgresUrl, serveEngine } from "../../support/backings.js"
import { asAgent, initialised, makeWorkspace } from "../../support/chaotic.js"

/** The whole lines of a stream. A process that is killed may leave half of one. */
const eventsIn = (stdout: string) =>
  stdout
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line))

describe("await --since", () => {
  it("resumes just after an event of activity or of an earlier wait", async () => {
    const { json, run } = await initialised()
    for (const title of "abc") await json(`issue create ${title}`, asAgent("other"))
    const [, , oldest] = await json("activity")
    const second = await json(`await issues --since ${oldest.cursor}`)
    expect(second.issue_title).toBe("b")
    const third = await run(`await issues --since ${second.cursor} --fields issue_title`)
    expect(third.stdout).toBe('{"issue_title":"c"}\n')
  })

  it("refuses a cursor of another tracker, which would skip events unseen", async () => {
    const { run } = await initialised()
    for (const cursor of ["99", "soon"]) {
      expect(await run(`await team --since ${cursor}`)).toMatchObject({
        code: 1,
        stderr: expect.stringMatching(/not a cursor/)
      })
    }
  })

  it("filters by how each event left its issue, not by how the issue is now", async () => {
    const { json, run } = await initialised()
    const bo = asAgent("bo")
    await json("label create api")
    await json("issue create One --label api", bo)
    await json("issue create Two --sprint current", asAgent("cy"))
    await json("issue start APP-1", bo)
    await json("issue move APP-1 in_review", bo)
    await json("issue update APP-1 --status done --remove-label api --assignee unassigned", bo)
    const seen = async (filters) => {
      const { code, stdout, stderr } = await run(`await issues --since 0 --follow --timeout 1 ${filters}`)
      expect([code, stderr]).toEqual([124, expect.stringContaining("Resume with --since")])
      return eventsIn(stdout).map(
        (event) =>
          `${event.issue_title} ${event.activity_type === "assigned" ? "assigned" : (event.new_value ?? event.activity_type)}`
      )
    }
    const filters = [
      "--status in_review",
      "--assignee bo",
      "--author cy",
      "--label api --type created",
      "--sprint current"
    ]
    expect(await Promise.all(filters.map(seen))).toEqual([
      ["One in_review"],
      ["One in_progress", "One assigned", "One in_review"],
      ["Two created"],
      ["One created"],
      ["Two created"]
    ])
    expect((await run("await issues --label nope")).code).toBe(1)
  })
})

const trackers = {
  SQLite: Effect.gen(function* () {
    const workspace = yield* Effect.promise(() => initialised())
    return { workspace, writer: yield* openEmbedded({ path: workspace.store }, { asOwner: true, soleProject: true }) }
  }),
  ...(postgresUrl && {
    PostgreSQL: Effect.gen(function* () {
      const { engine, owner, ownerKey } = yield* makeWorld("postgres")
      const env = { CHAOTIC_API_URL: `${yield* serveEngine(engine)}/api`, CHAOTIC_API_KEY: ownerKey }
      return { workspace: makeWorkspace(env), writer: owner }
    })
  })
}

for (const [name, open] of Object.entries(trackers)) {
  it.scopedLive(
    `a waiter killed and resumed at random during 5,000 events sees each once and in order, on ${name}`,
    () =>
      Effect.gen(function* () {
        const { workspace, writer } = yield* open
        // Four writers race, and each of their commits is five events.
        const writing = yield* Effect.forEach(
          [1, 2, 3, 4],
          Effect.fnUntraced(function* () {
            const { id: issue } = yield* writer.call("issues.create", { title: "t" })
            for (let n = 1; n <= 250; n++) {
              const [priority, issue_type] = n % 2 ? (["low", "bug"] as const) : (["high", "task"] as const)
              yield* writer.call("issues.update", {
                issue,
                title: `${n}`,
                estimate: n % 100,
                priority,
                issue_type,
                comment: "c"
              })
              yield* Effect.async((resume) => void setImmediate(() => resume(Effect.void)))
            }
          }),
          { concurrency: "unbounded" }
        ).pipe(Effect.fork)

        const total = 4 + 5000
        const seen = []
        let lives = 0
        for (; seen.length < total; lives++) {
          const enough = Math.min(yield* Random.nextIntBetween(1, 500), total - seen.length)
          const waiter = workspace.start(`await team --follow --include-self --since ${seen.at(-1)?.cursor ?? 0}`)
          yield* Effect.promise(() => waiter.shows("stdout", new RegExp(`^(.*\\n){${enough}}`)))
          waiter.child.kill("SIGKILL")
          seen.push(...eventsIn((yield* Effect.promise(() => waiter.done)).stdout).slice(0, enough))
        }
        yield* Fiber.join(writing)

        const { items } = yield* writer.call("events.list", {})
        expect(items).toHaveLength(total)
        expect(seen.map(({ id }) => id)).toEqual(items.map(({ id }) => id).reverse())
        expect(lives).toBeGreaterThan(10)
      }).pipe(Effect.withRandom(Random.make("resume"))),
    600_000
  )
}
