import { readFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import { expect, it } from "vitest"
import { openEngine } from "../../../../src/engine/Engine.js"
import { makeWorkspace } from "../../../support/chaotic.js"
import { adaKey, orphanKey, password, writeOriginalDatabase } from "../../../support/originalDatabase.js"
import { codes } from "../../../support/transfer.js"

const moved = async () => {
  const workspace = makeWorkspace()
  const path = join(workspace.cwd, "chaotic.db")
  writeOriginalDatabase(path)
  const before = readFileSync(path)
  const report = await workspace.json("import chaotic.db")
  expect(readFileSync(path).equals(before)).toBe(true)
  return { ...workspace, report }
}

it("moves an installation, and reports what it had to mend", async () => {
  const { json, report } = await moved()
  expect(report.skipped.map(({ row }) => row)).toEqual([
    ...["team_members MEMBER", "activities a-null", "issues i2", "issue_description_revisions i2"]
  ])
  expect(codes(report.warnings)).toEqual(["dangling", "second_active", "bad_conditions", "dangling"])
  expect(report.records).toMatchObject({
    intent_blockers: { created: 1 },
    documents: { created: 1 },
    events: { created: 2 }
  })
  await json("init --key OLD")
  expect(await json("issue show OLD-1")).toMatchObject({
    ...{ id: "i1", status: "in_review", issue_type: "tech_debt", creator_name: "Deleted user", assignee_id: null },
    ...{ created_at: "2026-02-19T18:17:39.823056Z", updated_at: "2026-02-19T18:17:39.000000Z" }
  })
  expect((await json("issue create Next")).identifier).toBe("OLD-10")
  expect(await json("import chaotic.db")).toMatchObject({ created: 0, updated: 0, unchanged: 1 })
})

it("takes the original's passwords and keys, and replaces their hashes at first use", async () => {
  const { store, json } = await moved()
  await Effect.gen(function* () {
    const engine = yield* openEngine({ path: store })
    const me = (key) => engine.call({ credential: Redacted.make(key) }, "accounts.me", {})
    const logIn = (password) => engine.call({}, "accounts.logIn", { email: "ada@example.com", password })
    const hashes = engine.store.driver.sql`select key_hash as hash from api_keys where agent_user_id is null
      union all select password_hash from users where id = 'ada'`

    expect((yield* Effect.flip(me(`${adaKey.slice(0, -1)}0`))).code).toBe("unauthenticated")
    expect((yield* Effect.flip(logIn("wrong password"))).code).toBe("wrong_login")
    // The key of an agent that is gone must not become its owner's.
    expect((yield* Effect.flip(me(orphanKey))).code).toBe("inactive")
    expect((yield* hashes).map(({ hash }) => hash.slice(0, 2))).toEqual(["$2", "$2"])

    expect(yield* Effect.all([me(adaKey), me(adaKey)], { concurrency: 2 })).toMatchObject([
      { id: "ada" },
      { id: "ada" }
    ])
    expect(yield* me((yield* logIn(password)).access_token)).toMatchObject({ id: "ada" })
    yield* Effect.promise(() => json("import chaotic.db"))
    expect((yield* hashes).map(({ hash }) => hash.slice(0, 2))).not.toContain("$2")
    yield* logIn(password)
  }).pipe(Effect.scoped, Effect.runPromise)
})
