import { accessSync, constants } from "node:fs"
import { dirname } from "node:path"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { openStore } from "../../../engine/store/open.js"
import { formatDuration } from "../../../schemas/duration.js"
import { failed, ok, setTheClock, toleratedSkewMillis, warning } from "./Finding.js"

const checkWritable = (path: string) =>
  Effect.try({
    try: () => [path, dirname(path)].map((each) => accessSync(each, constants.W_OK)),
    catch: () => ({
      message: `${path} or its folder cannot be written.`,
      hint: "Make both writable. In a coding agent's sandbox, run: chaotic setup claude (or codex)"
    })
  })

/** The store, and this machine's clock against the last time that the store recorded. */
export const checkStore = (path: string) =>
  Effect.gen(function* () {
    const store = yield* openStore({ path }, { create: false })
    const { sql } = store.driver
    yield* checkWritable(path)
    const [first] = yield* store.read(sql<{ quick_check: string }>`pragma quick_check(1)`)
    if (first?.quick_check !== "ok") {
      const message = `${path} is damaged: ${first?.quick_check}`
      return [failed("store", { message, hint: "Bring back a copy with: chaotic restore <file>" })]
    }
    yield* Effect.timeoutFail(store.write(Effect.void), {
      duration: "3 seconds",
      onTimeout: () => ({
        message: `${path} is locked.`,
        hint: "Another process is holding a transaction open. End it, then try again."
      })
    })
    const [last] = yield* store.read(
      sql<{ created_at: string }>`select created_at from events order by seq desc limit 1`
    )
    const ahead = last ? Date.parse(last.created_at) - (yield* Clock.currentTimeMillis) : 0
    return [
      ok("store", `${path} is sound and writable.`),
      ahead > toleratedSkewMillis
        ? warning("clock", `The store's last event is ${formatDuration(ahead / 1000)} in the future.`, setTheClock)
        : ok("clock", "It is not behind the store's last event.")
    ]
  }).pipe(
    Effect.scoped,
    Effect.catchAll((error) => Effect.succeed([failed("store", error)]))
  )
