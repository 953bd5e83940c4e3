import * as HttpRouter from "@effect/platform/HttpRouter"
import { HttpServerRequest } from "@effect/platform/HttpServerRequest"
import * as HttpServerResponse from "@effect/platform/HttpServerResponse"
import * as Effect from "effect/Effect"
import { cliCallbackOf, pagePatterns } from "../../schemas/chaotic/pages.js"
import { noRoute } from "../replies.js"
import { builtFiles } from "./files.js"

// Trusted Types leave the sanitiser as the only code that can turn text into markup.
const contentSecurityPolicy = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types dompurify"
].join("; ")

const page = "index.html"

const send = Effect.fnUntraced(function* (name: string, status = 200) {
  const { headers } = yield* HttpServerRequest
  const file = (yield* builtFiles).get(name)
  if (file === undefined) return yield* noRoute()
  const takesGzip = /\bgzip\b/.test(headers["accept-encoding"] ?? "")
  return HttpServerResponse.uint8Array(takesGzip ? file.gzipped : file.bytes, {
    status,
    contentType: file.type,
    headers: {
      ...(takesGzip && { "content-encoding": "gzip" }),
      vary: "accept-encoding",
      // An asset's name holds a hash of its content.
      "cache-control": name === page ? "no-store" : "public, max-age=31536000, immutable",
      "content-security-policy": contentSecurityPolicy,
      "cross-origin-opener-policy": "same-origin",
      // An invitation's address is its secret.
      "referrer-policy": "same-origin",
      "x-content-type-options": "nosniff"
    }
  })
})

const cliAuth = Effect.flatMap(HttpServerRequest, ({ url }) =>
  send(page, cliCallbackOf(new URL(url, "http://localhost").searchParams) ? 200 : 400)
)

/** A browser gets the app's own "not found" page, and a program the API's. */
const unknownPath = Effect.flatMap(HttpServerRequest, ({ url, headers }) =>
  !/^\/api\b/.test(url) && headers.accept?.includes("text/html") ? send(page, 404) : noRoute()
)

/** The web app: one page under each of its addresses, and that page's script and styles. */
export const webRouter = HttpRouter.fromIterable([
  ...Object.values(pagePatterns).map((path) =>
    HttpRouter.makeRoute("GET", path, path === pagePatterns.cliAuth ? cliAuth : send(page))
  ),
  HttpRouter.makeRoute(
    "GET",
    "/assets/:name",
    Effect.flatMap(HttpRouter.params, ({ name = "" }) => (name === page ? noRoute() : send(name)))
  ),
  HttpRouter.makeRoute("GET", "/*", unknownPath)
])
