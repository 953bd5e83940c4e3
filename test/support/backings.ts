import * as PgClient from "@effect/sql-pg/PgClient"
import { describe, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import { mintKey } from "../../src/engine/accounts/keys.js"
import { addPerson } from "../../src/engine/accounts/users.js"
import { type EngineOptions, openEngine } from "../../src/engine/Engine.js"
import { insert } from "../../src/engine/rows.js"
import type { Session } from "../../src/schemas/chaotic/session.js"
import { uuid } from "../../src/schemas/uuid.js"
import { listen } from "../../src/server/listen.js"
import { jsonLog } from "../../src/server/log.js"
import { trackerOver } from "../../src/services/chaotic/embedded.js"
import { makeRemote } from "../../src/services/chaotic/remote.js"
import { layerHttp } from "../../src/services/Http.js"

/** A PostgreSQL server on which tests may make databases. Without it, the suites run on SQLite alone. */
export const postgresUrl = process.env.WORKGATE_TEST_POSTGRES

/** A new, empty database that is dropped with the scope. */
export const freshDatabase = Effect.gen(function* () {
  const name = `test_${uuid().replaceAll("-", "")}`
  const run = (statement: string) =>
    Effect.flatMap(PgClient.PgClient, (sql) => sql.unsafe(statement)).pipe(
      Effect.provide(PgClient.layer({ url: Redacted.make(`${postgresUrl}`) })),
      Effect.orDie
    )
  yield* Effect.acquireRelease(run(`create database ${name}`), () => run(`drop database ${name} with (force)`))
  return { databaseUrl: Redacted.make(new URL(`/${name}`, postgresUrl).href) }
})

export type Backing = "embedded" | "remote" | "postgres"

export const backings: ReadonlyArray<Backing> = postgresUrl
  ? ["embedded", "remote", "postgres"]
  : ["embedded", "remote"]

export const serveEngine = (engine, options = {}) =>
  listen(engine, {
    host: "127.0.0.1",
    port: 0,
    allowedHosts: [],
    log: jsonLog("error", (line) => Effect.sync(() => console.error(line))),
    ...options
  })

/** A new tracker with the owner Ada, a team and the project APP, and a way to call it as anyone. */
export const makeWorld = Effect.fnUntraced(function* (backing: Backing, options: EngineOptions = {}) {
  const location = backing === "postgres" ? yield* freshDatabase : { path: ":memory:" }
  const engine = yield* openEngine(location, { create: true, ...options })
  const origin = backing === "remote" ? yield* serveEngine(engine) : undefined
  const local = trackerOver(engine, { asOwner: true })
  const { team, project } = yield* local.call("accounts.setUp", { owner: "Ada", name: "App", key: "APP" })
  const { key } = yield* local.call("accounts.createKey", { name: "test" })

  /** The tracker as the holder of a key or token sees it. */
  const as = (credential: string | undefined, changes: Session = {}) => {
    const session = {
      credential: credential ? Redacted.make(credential) : undefined,
      team: team.id,
      project: project.id,
      ...changes
    }
    return origin
      ? makeRemote({ url: `${origin}/api`, session }).pipe(Effect.provide(layerHttp))
      : Effect.succeed(trackerOver(engine, session))
  }

  /** Another person, in the team unless the role is null. It goes straight to the store, to spare the password hash. */
  const person = Effect.fnUntraced(function* (
    name: string,
    role: "admin" | "member" | null = "member",
    changes?: Session
  ) {
    const minted = yield* engine.stepsFor({}).asNobody("write", (db) =>
      Effect.gen(function* () {
        const user_id = yield* addPerson(db, { name, email: `${name.toLowerCase().replace(/\W/g, "")}@example.com` })
        if (role) yield* insert(db, "members", { id: uuid(), user_id, team_id: team.id, role, joined_at: db.now })
        return yield* mintKey(db, { user_id }, "test")
      })
    )
    return {
      ...(yield* as(minted.key, { ...(role ? {} : { team: undefined, project: undefined }), ...changes })),
      key: minted.key
    }
  })

  const owner = yield* as(key)
  return {
    engine,
    origin,
    team,
    project,
    ownerKey: key,
    owner,
    as,
    person,
    /** One of Ada's agents, made on first use. */
    agent: (name: string) => as(key, { agent: { name } }),
    /** Creates an issue as Ada. */
    issue: (title: string, fields = {}) => owner.call("issues.create", { title, ...fields })
  }
})

export type World = Effect.Effect.Success<ReturnType<typeof makeWorld>>

/** Runs one behaviour suite over every backing. Each test gets a world of its own, on a `TestClock`. */
export const overEveryBacking = (
  name: string,
  suite: (
    test: (name: string, body: (world: World) => Generator<Effect.Effect<unknown, unknown, never>>) => void
  ) => void
) =>
  describe.each(backings)(`${name} (%s)`, (backing) =>
    suite((name, body) => it.scoped(name, () => Effect.flatMap(makeWorld(backing), Effect.fnUntraced(body))))
  )

/** The stable code of the error that an effect must fail with. */
export const codeOf = (effect) => Effect.map(Effect.flip(effect), (error: { code: string }) => error.code)

export const identifiers = ({ items }) => items.map((issue) => issue.identifier)
