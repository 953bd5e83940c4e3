import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js"
import * as Effect from "effect/Effect"
import { maxRequestBytes } from "../schemas/limits.js"
import { type McpDefinition, makeServer } from "./server.js"

/** Answers one POST of Streamable HTTP with JSON. Nothing is kept between requests, so any process can take the next. */
export const answerHttp = Effect.fnUntraced(function* <E, R>(
  definition: McpDefinition<E, R>,
  headers: Readonly<Record<string, string>>,
  body: string
) {
  const server = yield* makeServer(definition)
  const transport = new WebStandardStreamableHTTPServerTransport({
    enableJsonResponse: true,
    maxRequestBodySize: maxRequestBytes
  })
  return yield* Effect.promise(async () => {
    await server.connect(transport)
    const response = await transport.handleRequest(
      new Request("http://localhost/mcp", {
        method: "POST",
        // The SDK insists that clients accept a stream too, though it will send none.
        headers: { ...headers, accept: "application/json, text/event-stream" },
        body
      })
    )
    return { status: response.status, body: response.body === null ? undefined : ((await response.json()) as unknown) }
  })
}, Effect.scoped)
