import { writeFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { prepareImport } from "../../src/services/chaotic/transfer/prepare.js"
import { transferOver } from "../../src/services/chaotic/transfer/Transfer.js"
import { type Backing, makeWorld } from "./backings.js"
import { temporaryFolder } from "./folders.js"
import { addRitual, answer, close, runOf } from "./gates.js"
import { jsonLines } from "./transfer.js"

export const exported = ({ engine }, options = {}) =>
  Effect.suspend(() => {
    const pieces = []
    const transfer = transferOver(engine, { asOwner: true, project: "APP" })
    return Effect.map(
      transfer.exportTo({ what: "jsonl", ...options }, (text) => Effect.sync(() => pieces.push(text))),
      () => pieces.join("")
    )
  })

export const prepared = (path: string) =>
  prepareImport(path, { from: undefined, mappings: [], dates: undefined, onProgress() {} })

export const importedFrom = Effect.fnUntraced(function* ({ engine }, path: string, session = {}) {
  const { file } = yield* prepared(path)
  return yield* transferOver(engine, { asOwner: true, project: "APP", ...session }).importFile(file, {})
}, Effect.scoped)

export const imported = (world, text: string, session = {}) => {
  const path = join(temporaryFolder(), "input")
  writeFileSync(path, text)
  return importedFrom(world, path, session)
}

/** A project with a row in every table that its export has. */
export const busyWorld = Effect.fnUntraced(function* (backing: Backing) {
  const world = yield* makeWorld(backing)
  const { call } = world.owner
  const bo = yield* world.person("Bo")
  yield* call("labels.create", { name: "ui" })
  yield* call("sprints.update", { sprint: "current", budget: 20 })
  yield* world.issue("One", { labels: ["ui"], description: "Text", sprint: "current" })
  yield* world.issue("Two", { blocked_by: ["APP-1"] })
  yield* call("issues.update", { issue: "APP-1", parent: "APP-2", assignee: "Bo" })
  yield* bo.call("comments.create", { issue: "APP-1", content: "Hello @Ada" })
  yield* close(world.owner, "APP-1")
  yield* call("ritualGroups.create", { name: "pick" })
  yield* addRitual(world, "review")
  yield* addRitual(world, "sign-off", { approval_mode: "gate" })
  yield* addRitual(world, "tests", { run: "make test" })
  yield* call("attestations.recordRun", runOf("tests", "APP-2", 0))
  yield* answer(bo, "attest", "review", "APP-2")
  yield* Effect.flip(close(bo, "APP-2"))
  const { id: document } = yield* call("documents.create", { title: "Plan", content: "Steps", project: "APP" })
  yield* call("documents.update", { document, add_labels: ["ui"] })
  yield* call("documents.link", { document, issue: "APP-1" })
  yield* call("documents.comment", { document, content: "Fine" })
  yield* imported(world, jsonLines({ id: "b-1", title: "Brought", assignee: "cy", parent: "b-0" }))
  return world
})
