import { once } from "node:events"
import { connect, createServer } from "node:net"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Redacted from "effect/Redacted"
import * as Scope from "effect/Scope"
import { describe, expect, onTestFinished, test, vi } from "vitest"
import { openStore } from "../../src/engine/store/open.js"
import { freshDatabase, postgresUrl } from "../support/backings.js"
import { asAgent, makeWorkspace, signedUp } from "../support/chaotic.js"
import { request } from "../support/http.js"

const forTheTest = (effect) => {
  const scope = Effect.runSync(Scope.make())
  onTestFinished(() => Effect.runPromise(Scope.close(scope, Exit.void)))
  return Effect.runPromise(Scope.extend(effect, scope))
}

/** Passes each new connection to the port that `target` gives at the time, as a load balancer does. */
const relay = async (target: () => number | string) => {
  const sockets = new Set()
  const server = createServer((client) => {
    const upstream = connect(Number(target()), "127.0.0.1")
    for (const [from, to] of [
      [client, upstream],
      [upstream, client]
    ]) {
      sockets.add(from)
      from
        .on("error", () => {})
        .on("close", () => to.destroy())
        .pipe(to)
    }
  })
  const open = (port = 0) => once(server.listen(port, "127.0.0.1"), "listening")
  const cut = () => {
    server.close()
    for (const socket of sockets) socket.destroy()
  }
  await open()
  onTestFinished(cut)
  const { port } = server.address()
  return { port, cut, mend: () => open(port) }
}

const portOf = (url: string) => new URL(url).port
const serveDatabase = (url: string) => makeWorkspace({ DATABASE_URL: url }).serve()

/** Two servers, started at the same moment on one new database. */
const twoServers = async () => {
  const url = Redacted.value((await forTheTest(freshDatabase)).databaseUrl)
  return { url, servers: await Promise.all([serveDatabase(url), serveDatabase(url)]) }
}

describe.skipIf(!postgresUrl)("several servers on one PostgreSQL (WORKGATE_TEST_POSTGRES)", () => {
  test("killing one mid-run loses no acknowledged write and no event, and a waiter reconnects", async () => {
    const [doomed, survivor] = (await twoServers()).servers
    let behindTheBalancer = doomed
    const balancer = await relay(() => portOf(behindTheBalancer.url))
    const workspace = await signedUp(`http://127.0.0.1:${balancer.port}`)
    const waiter = workspace.start("await issues --follow --type created --json", asAgent("waiter"))
    await waiter.shows("stderr", /./)

    const acknowledged = []
    const writer = async (name: string, env: object) => {
      for (let n = 0; n < 12; n++) {
        acknowledged.push(await workspace.json(["issue", "create", `${name} ${n}`], { env }))
        if (acknowledged.length !== 20) continue
        behindTheBalancer = survivor
        doomed.child.kill("SIGKILL")
      }
    }
    const direct = { CHAOTIC_API_URL: `${survivor.url}/api` }
    await Promise.all([{}, {}, {}, {}, direct, direct].map((env, index) => writer(`writer ${index}`, env)))

    // A write whose reply was lost was sent again under its key, so each exists exactly once.
    const stored = await workspace.json("issue list --limit 500")
    const summary = (issues) => issues.map(({ identifier, title }) => `${identifier} ${title}`).sort()
    expect(summary(stored)).toEqual(summary(acknowledged))
    expect(stored).toHaveLength(72)

    await waiter.shows("stdout", /"APP-72".*\n/)
    waiter.child.kill("SIGTERM")
    const seen = (await waiter.done).stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).issue_identifier)
    expect(seen).toEqual(stored.map((_, index) => `APP-${index + 1}`))
  })

  test("of many claims at two servers, exactly one wins", async () => {
    const { servers } = await twoServers()
    const workspace = await signedUp(servers[0].url)
    for (const number of [1, 2, 3]) {
      await workspace.json("issue create Contested")
      const claims = [0, 1, 2, 3, 4, 5, 6, 7].map((n) =>
        workspace.run(`issue start APP-${number} --json`, {
          env: { CHAOTIC_AGENT: `agent-${n}`, CHAOTIC_API_URL: `${servers[n % 2].url}/api` }
        })
      )
      const outcomes = (await Promise.all(claims)).map(({ json }) => json.code ?? "won")
      expect(outcomes.sort()).toEqual([...Array(7).fill("already_claimed"), "won"])
    }
  })

  test("a server outlasts its database: /health fails meanwhile, and recovers", async () => {
    const address = new URL(Redacted.value((await forTheTest(freshDatabase)).databaseUrl))
    const link = await relay(() => portOf(postgresUrl))
    address.port = link.port
    address.password ||= "hunter2"
    const { url, child, done } = await serveDatabase(address.href)
    const workspace = await signedUp(url)

    link.cut()
    expect(await request(url, "GET /health")).toMatchObject({ status: 503, body: { db: "error" } })
    expect((await workspace.run("issue create Lost --json")).json.code).toBe("store_error")
    await link.mend()
    expect((await request(url, "GET /health")).status).toBe(200)
    expect((await workspace.json("issue create Kept")).identifier).toBe("APP-1")
    child.kill("SIGTERM")
    const { code, stdout, stderr } = await done
    expect([code, (stdout + stderr).includes(`${address.password}@`)]).toEqual([0, false])
  })

  test("a database that has turned read-only is named as such", async () => {
    const location = await forTheTest(freshDatabase)
    await forTheTest(openStore(location, { create: true }))
    const address = new URL(Redacted.value(location.databaseUrl))
    address.searchParams.set("options", "-c default_transaction_read_only=on")
    const store = await forTheTest(openStore({ databaseUrl: Redacted.make(address.href) }, { create: false }))
    const { message, hint } = await forTheTest(Effect.flip(store.write(store.driver.sql`delete from settings`)))
    expect([message, hint]).toEqual([expect.stringContaining("read-only"), expect.stringContaining("primary")])
  })

  test("another process's commits are still announced after the listening connection drops", async () => {
    const location = await forTheTest(freshDatabase)
    const [listening, writing] = [
      await forTheTest(openStore(location, { create: true })),
      await forTheTest(openStore(location, { create: false }))
    ]
    let calls = 0
    await forTheTest(listening.watch(() => calls++))
    const reaches = (count: number) => vi.waitFor(() => expect(calls).toBe(count), 10_000)

    // Each new connection calls back once, for what it may have missed.
    await reaches(1)
    await forTheTest(
      writing.read(writing.driver.sql`
      select pg_terminate_backend(pid) from pg_stat_activity
      where datname = current_database() and application_name = 'workgate listener'`)
    )
    await reaches(2)
    await forTheTest(writing.write(Effect.void))
    await reaches(3)
  })

  test("a forgotten password is set on the database itself", async () => {
    const { url, servers } = await twoServers()
    const workspace = await signedUp(servers[0].url)
    const email = "ada-app@example.com"
    await makeWorkspace().json(`auth set-password --database-url ${url} --user ${email} --password remembered`)
    expect((await workspace.run("me --json")).json.code).toBe("unauthenticated")
    expect((await workspace.json(`auth login --email ${email} --password remembered`)).name).toBe("Ada")
  })
})
