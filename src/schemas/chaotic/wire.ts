import * as Either from "effect/Either"
import { Unavailable } from "./errors.js"

// Our server's own protocol: `POST <api>/ops/<operation>` with `{input, session}`, answered by the operation's output.

export const operationsPath = "/ops"

/** On every reply of our server's. Without it, the server is the original's. */
export const serverHeader = "x-workgate-version"

export const defaultPort = 24267
export const defaultApiUrl = `http://localhost:${defaultPort}/api`

/** How this machine reaches a server that listens there. */
export const originOf = (host: string, port: number) => {
  const name = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host
  return `http://${name.includes(":") ? `[${name}]` : name}:${port}`
}

export const cannotListen = (host: string, port: number, reason: string) =>
  new Unavailable({
    code: "cannot_listen",
    message: `Cannot listen on ${host}, port ${port}: ${reason}.`,
    hint: "Stop what holds the port, or choose another --host or --port."
  })

export const webUrlOf = (apiUrl: string) => apiUrl.replace(/\/api\/?$/, "")

/** The URL for messages, without any password in it. */
export const shownUrl = (url: string) => url.replace(/\/\/[^/]*@/, "//")

/** The lookbehind keeps the time linear where many slashes are not at the end. */
export const withoutEndSlashes = (url: string) => url.replace(/(?<!\/)\/+$/, "")

/** The API's URL for what a user typed, which may be the server's bare origin. */
export const readApiUrl = (typed: string): Either.Either<string, string> => {
  const url = withoutEndSlashes(typed.trim())
  if (!/^https?:\/\/[^?#]+$/i.test(url) || !URL.canParse(url))
    return Either.left("a URL such as https://tracker.example.com")
  return Either.right(url.endsWith("/api") ? url : `${url}/api`)
}
