import * as Effect from "effect/Effect"
import { Refused } from "../../schemas/chaotic/errors.js"
import { withLoginCode } from "../../schemas/chaotic/pages.js"
import { shownUrl, webUrlOf } from "../../schemas/chaotic/wire.js"
import { dim } from "../../schemas/view.js"
import { openInBrowser } from "../../services/Browser.js"
import { announceServer, runningServer } from "../../services/chaotic/servedAt.js"
import { type Selection, selectTracker } from "../../services/chaotic/settings/selection.js"
import { call } from "../../services/chaotic/Tracker.js"
import { note, Output } from "../../services/Output.js"
import { Stdio } from "../../services/Stdio.js"

interface Options {
  /** Without this, only a person at a terminal is logged in, so that no agent comes by a person's rights unasked. */
  readonly isLoginAskedFor?: boolean
  readonly port?: number
  readonly noBrowser?: boolean
  /** More keys for `--json`. */
  readonly about?: object
}

const serveStore = Effect.fnUntraced(function* (path: string, port = 0) {
  const stdio = yield* Stdio
  const { openEngine } = yield* Effect.promise(() => import("../../engine/Engine.js"))
  const { listen } = yield* Effect.promise(() => import("../../server/listen.js"))
  const { jsonLog } = yield* Effect.promise(() => import("../../server/log.js"))
  const origin = yield* listen(yield* openEngine({ path }), {
    host: "127.0.0.1",
    port,
    allowedHosts: [],
    log: jsonLog("error", (line) => stdio.write("stderr", line))
  })
  yield* announceServer(path, origin)
  return origin
})

const originOf = Effect.fnUntraced(function* (selection: Selection, mayServe: boolean, port?: number) {
  if (selection.kind !== "local") return { origin: shownUrl(webUrlOf(selection.config.url)), isServing: false }
  const running = port === undefined ? yield* runningServer(selection.store) : undefined
  if (running) return { origin: running, isServing: false }
  if (mayServe) return { origin: yield* serveStore(selection.store, port), isServing: true }
  return yield* new Refused({
    code: "not_served",
    message: "Nothing is serving this store's pages, and away from a terminal this command does not stay to do it.",
    hint: "Leave chaotic ui running, then try again."
  })
})

/** Opens a page of the web app in the browser. If it has to serve the store for that, it lasts until it is stopped. */
export const showPage = Effect.fnUntraced(function* (path: string, options: Options) {
  const output = yield* Output
  const { isTerminal } = yield* Stdio
  const selection = yield* selectTracker()
  const isForPerson = options.isLoginAskedFor || isTerminal.stdin || isTerminal.stderr

  const link = isForPerson
    ? yield* Effect.catchIf(
        call("loginLinks.create", {}),
        // The original's server has its own login page. So has ours, but a local store's owner has no password for it.
        ({ _tag, code }) =>
          code === "unsupported" || (_tag === "Forbidden" && !(options.isLoginAskedFor && selection.kind === "local")),
        () => Effect.succeed(undefined)
      )
    : undefined
  const { origin, isServing } = yield* originOf(selection, isForPerson, options.port)
  const url = origin + path
  const loginUrl = withLoginCode(url, link?.code)
  const opened = !options.noBrowser && (yield* openInBrowser(loginUrl))

  const result = { ...options.about, url, ...(link && { login_url: loginUrl }), opened }
  yield* output.isJson ? output.jsonLine(result) : output.print(loginUrl)
  if (link && !output.isJson) yield* note(dim("The link logs one browser in as you, once, within 10 minutes."))
  if (!isServing) return 0
  if (!output.isJson) yield* note(dim("Serving the store until you press Ctrl-C."))
  return yield* Effect.never
})
