import { deserializeMessage } from "@modelcontextprotocol/sdk/shared/stdio.js"
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js"
import { ErrorCode, type JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as FiberSet from "effect/FiberSet"
import { inMegabytes, jsonIsTooDeep, maxNesting, maxRequestBytes } from "../schemas/limits.js"
import { Output } from "../services/Output.js"
import { Stdio } from "../services/Stdio.js"
import { type McpDefinition, makeServer } from "./server.js"

/** A script that pipes requests in still gets its answers, but a long call cannot keep an orphan alive. */
const graceAfterInput = "3 seconds"

const unreadable = (cause: unknown) => ({
  jsonrpc: "2.0",
  id: null,
  error: {
    code: cause instanceof SyntaxError ? ErrorCode.ParseError : ErrorCode.InvalidRequest,
    message: `Each line must be one JSON-RPC message of at most ${inMegabytes(maxRequestBytes)} and ${maxNesting} levels.`
  }
})

/** Each line, or `undefined` as soon as one passes the limit. The SDK's reader takes the rest of that for a new one. */
async function* linesOf(input: AsyncIterable<Uint8Array>) {
  let parts: Array<Uint8Array> = []
  let size = 0
  for await (const chunk of input) {
    for (let from = 0; from < chunk.length; ) {
      const newline = chunk.indexOf(10, from)
      const part = chunk.subarray(from, newline < 0 ? undefined : newline)
      const didFit = size <= maxRequestBytes
      size += part.length
      if (size <= maxRequestBytes) parts.push(part)
      else if (didFit) yield undefined
      if (newline < 0) break
      if (size <= maxRequestBytes) yield Buffer.concat(parts).toString()
      parts = []
      size = 0
      from = newline + 1
    }
  }
}

/**
 * Serves a definition on stdin and stdout until the client leaves. The SDK's own stdio transport notices neither the
 * end of input nor a closed pipe, and leaves a malformed line unanswered.
 */
export const serveStdio = Effect.fnUntraced(function* <E, R>(definition: McpDefinition<E, R>) {
  const stdio = yield* Stdio
  const output = yield* Output
  const run = yield* FiberSet.makeRuntimePromise()
  const oneWriter = yield* Effect.makeSemaphore(1)
  const readerLeft = yield* Deferred.make<void>()
  const allAnswered = yield* Effect.makeLatch(true)
  const unanswered = new Set<unknown>()

  const settle = (id: unknown) => {
    if (unanswered.delete(id) && unanswered.size === 0) allAnswered.unsafeOpen()
  }
  const send = (message: object) =>
    run(
      Effect.gen(function* () {
        const isDelivered = yield* oneWriter.withPermits(1)(Effect.orElseSucceed(output.jsonLine(message), () => false))
        if (!isDelivered) yield* Deferred.succeed(readerLeft, undefined)
        if ("id" in message && !("method" in message)) settle(message.id)
      })
    )
  const transport: Transport = { send, start: async () => {}, close: async () => transport.onclose?.() }

  const receive = (message: JSONRPCMessage) => {
    if ("method" in message && "id" in message) {
      unanswered.add(message.id)
      allAnswered.unsafeClose()
    } else if ("method" in message && message.method === "notifications/cancelled") {
      settle(message.params?.requestId)
    }
    transport.onmessage?.(message)
  }
  const readAll = async () => {
    for await (const line of linesOf(stdio.stdin())) {
      try {
        if (line === undefined || jsonIsTooDeep(line)) await send(unreadable(undefined))
        else receive(deserializeMessage(line))
      } catch (cause) {
        await send(unreadable(cause))
      }
    }
  }

  const server = yield* makeServer(definition)
  yield* Effect.promise(() => server.connect(transport))
  yield* Effect.ignore(Effect.tryPromise(readAll)).pipe(
    Effect.zipRight(Effect.timeoutOption(allAnswered.await, graceAfterInput)),
    Effect.raceFirst(Deferred.await(readerLeft))
  )
}, Effect.scoped)
