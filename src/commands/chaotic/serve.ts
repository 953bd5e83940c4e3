import { resolve } from "node:path"
import * as Effect from "effect/Effect"
import { defaultPort } from "../../schemas/chaotic/wire.js"
import { block, dim } from "../../schemas/view.js"
import { defaultStorePath, nearestBinding } from "../../services/chaotic/settings/bindings.js"
import { locateFolder } from "../../services/chaotic/settings/folder.js"
import { Host } from "../../services/Host.js"
import { Output } from "../../services/Output.js"
import { streamingCommand } from "../kernel/Command.js"
import { Flag } from "../kernel/Param.js"
import { done } from "./shared.js"

/** A configured server is beside the point here: it may well be this one. */
const storeToServe = Effect.fnUntraced(function* (named: string | undefined) {
  const { env, cwd } = yield* Host
  const binding = yield* nearestBinding(yield* locateFolder)
  return resolve(cwd, named ?? (env.CHAOTIC_STORE || binding.store || (yield* defaultStorePath)))
})

export const serve = streamingCommand({
  summary: "Serve the local store over HTTP, making it if there is none",
  example: "chaotic serve --port 24267",
  params: {
    host: Flag.text("--host", "The address to listen on").default("127.0.0.1"),
    port: Flag.integer("--port", "The port; 0 picks a free one", { min: 0, max: 65_535 }).default(defaultPort),
    openSignup: Flag.boolean("--open-signup", "Let anyone who can reach the server make an account"),
    allowedHosts: Flag.text("--allow-host", "Also answer to this host name").repeated(),
    store: Flag.text("--store", "The store's file (default: this folder's, else the default store)")
  },
  streams: false,
  endsOnSignal: true,
  run: ({ openSignup, store, ...address }) =>
    Effect.gen(function* () {
      const output = yield* Output
      const path = yield* storeToServe(store)
      const { openEngine } = yield* Effect.promise(() => import("../../engine/Engine.js"))
      const { listen } = yield* Effect.promise(() => import("../../server/listen.js"))
      const engine = yield* openEngine({ path }, { create: true, openSignup })
      const host = address.host || "127.0.0.1"
      const url = yield* listen(engine, { ...address, host, onDefect: (report) => output.note(block(report)) })
      yield* output.isJson
        ? output.jsonLine({ url })
        : output.print([done("Serving", `${path} at ${url}`), dim(`Connect with: chaotic config set-url ${url}`)])
      return yield* Effect.never
    })
})
