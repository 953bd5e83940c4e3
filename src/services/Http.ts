import { globalAgent } from "node:http"
import type { Agent as HttpsAgent } from "node:https"
import { HttpClient } from "@effect/platform/HttpClient"
import type { HttpClientResponse } from "@effect/platform/HttpClientResponse"
import { withMaxBodySize } from "@effect/platform/HttpIncomingMessage"
import * as NodeHttpClient from "@effect/platform-node/NodeHttpClient"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"

/** The live client, over `node:http` and `node:https`. It follows no redirects. */
export const liveHttpClient = Effect.provideService(NodeHttpClient.make, NodeHttpClient.HttpAgent, {
  [NodeHttpClient.HttpAgentTypeId]: NodeHttpClient.HttpAgentTypeId,
  http: globalAgent,
  // With no agent Node takes its global one, and TLS is then loaded only for a URL that needs it.
  https: undefined as unknown as HttpsAgent
})

export const layerHttp = Layer.effect(HttpClient, liveHttpClient)

/** A reply's text, or `undefined` as soon as it is known to be longer than this. */
export const textWithin = (response: HttpClientResponse, maxBytes: number) =>
  Effect.catchIf(
    withMaxBodySize(response.text, Option.some(maxBytes)),
    ({ cause }) => cause instanceof Error && cause.message === "maxBytes exceeded",
    () => Effect.succeed(undefined)
  )
