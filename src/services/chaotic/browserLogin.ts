import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import { Refused, Unavailable } from "../../schemas/chaotic/errors.js"
import { shownUrl, webUrlOf } from "../../schemas/chaotic/wire.js"
import { uuid } from "../../schemas/uuid.js"

interface Grant {
  readonly key: string
  readonly team?: string
  readonly project?: string
}

const loopback = "127.0.0.1"

const failed = (why: string) =>
  new Refused({
    code: "login_failed",
    message: `The login did not finish: ${why}.`,
    hint: "Try again. Without a browser on this machine, run: chaotic quickstart --url <server>"
  })

const readCallback = (query: URLSearchParams, state: string): Effect.Effect<Grant, Refused> => {
  const [key, team, project, error] = ["key", "team", "project", "error"].map((name) => query.get(name) || undefined)
  if (query.get("state") !== state) return failed("the browser's answer belongs to another login")
  if (error !== undefined) return failed(error.slice(0, 200))
  return key === undefined ? failed("the browser's answer held no key") : Effect.succeed({ key, team, project })
}

/** Listens on this machine alone for the key that the server's login page hands back, while the scope lasts. */
export const startBrowserLogin = Effect.fnUntraced(function* (apiUrl: string) {
  const state = uuid()
  const grant = yield* Deferred.make<Grant, Refused>()
  const server = createServer((request, response) => {
    const [path, query] = (request.url ?? "").split(/\?(.*)/s)
    if (path !== "/callback") return void response.writeHead(404).end()
    response.writeHead(200, { "content-type": "text/plain", "cache-control": "no-store", connection: "close" })
    response.end("You can close this tab and go back to the terminal.\n", () =>
      Deferred.unsafeDone(grant, readCallback(new URLSearchParams(query), state))
    )
  })
  yield* Effect.acquireRelease(
    Effect.async<void, Unavailable>((resume) => {
      server.once("error", ({ message }) => resume(new Unavailable({ code: "cannot_listen", message })))
      server.listen(0, loopback, () => resume(Effect.void))
    }),
    () => Effect.sync(() => server.close().closeAllConnections())
  )
  const callback = `http://${loopback}:${(server.address() as AddressInfo).port}/callback`
  return {
    /** The page to open. */
    url: `${webUrlOf(shownUrl(apiUrl))}/cli-auth?${new URLSearchParams({ callback, state })}`,
    grant: Effect.timeoutFail(Deferred.await(grant), {
      duration: "5 minutes",
      onTimeout: () => failed("the browser did not answer within 5 minutes")
    })
  }
})
