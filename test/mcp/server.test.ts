import { it as effectIt } from "@effect/vitest"
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import * as Scope from "effect/Scope"
import * as TestClock from "effect/TestClock"
import { expect, it } from "vitest"
import { makeServer, UnknownResource } from "../../src/mcp/server.js"
import { serveStdio } from "../../src/mcp/stdio.js"
import { tool } from "../../src/mcp/Tool.js"
import { Output } from "../../src/services/Output.js"
import { Stdio } from "../../src/services/Stdio.js"
import { connectMcp, expectStrictSchemas } from "../support/mcp.js"

const sample = () => {
  const [started, stopped] = [Effect.runSync(Deferred.make()), Effect.runSync(Deferred.make())]
  const definition = {
    name: "sample",
    tools: {
      echo: tool({
        description: "Echoes",
        input: Schema.Struct({ title: Schema.NonEmptyString, counts: Schema.optional(Schema.Array(Schema.Int)) }),
        run: (args) =>
          args.title === "no" ? Effect.fail({ message: "refused" }) : Effect.succeed(JSON.stringify(args))
      }),
      hang: tool({
        description: "Never answers",
        input: Schema.Struct({}),
        run: () =>
          Deferred.succeed(started, 1).pipe(
            Effect.zipRight(Effect.never),
            Effect.ensuring(Deferred.succeed(stopped, 1))
          )
      })
    },
    resources: { fixed: [], templates: [], read: () => new UnknownResource() },
    prompts: { greet: { description: "", arguments: [{ name: "who", required: true }], get: Effect.die } },
    failure: (error) => ({ text: error.message, isError: true })
  }
  return { definition, started: Deferred.await(started), stopped: Deferred.await(stopped) }
}

const connect = async (definition) => {
  const [near, far] = InMemoryTransport.createLinkedPair()
  const server = await Effect.runPromise(Scope.extend(makeServer(definition), Effect.runSync(Scope.make())))
  await server.connect(far)
  return connectMcp(near)
}

it("lists schemas that strict clients accept", async () => {
  const { tools } = await (await connect(sample().definition)).client.listTools()
  expectStrictSchemas(tools)
  expect(tools[0].inputSchema).toMatchObject({
    required: ["title"],
    properties: { title: { type: "string", minLength: 1 }, counts: { items: { type: "integer" } } }
  })
})

it("decodes arguments, and tells failures as results", async () => {
  const { call } = await connect(sample().definition)
  expect((await call("echo", { title: "a", counts: null })).json).toEqual({ title: "a" })
  expect(await call("echo", { title: "no" })).toMatchObject({ isError: true, text: "refused" })
  expect((await call("echo", { title: "a", tittle: "b" })).text).toMatch(/^tittle: is unexpected/)
})

it("uses the protocol's error codes", async () => {
  const { client, call } = await connect(sample().definition)
  await expect(call("toString")).rejects.toMatchObject({ code: -32602 })
  await expect(client.getPrompt({ name: "greet" })).rejects.toMatchObject({ code: -32602 })
  await expect(client.readResource({ uri: "x://y" })).rejects.toMatchObject({ code: -32002 })
})

it("interrupts a call that the client cancels", async () => {
  const { definition, started, stopped } = sample()
  const { client } = await connect(definition)
  const cancel = new AbortController()
  const answer = client.callTool({ name: "hang" }, undefined, { signal: cancel.signal })
  await Effect.runPromise(started)
  cancel.abort()
  await expect(answer).rejects.toThrow()
  expect(await Effect.runPromise(stopped)).toBe(1)
})

const request = (id, name, args) =>
  `${JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params: { name, arguments: args } })}\n`

const serve = (definition, stdin, jsonLine) =>
  Effect.provide(
    serveStdio(definition),
    Layer.merge(Layer.succeed(Stdio, { stdin }), Layer.succeed(Output, { jsonLine }))
  )

effectIt.effect("answers piped requests, bad lines too, and then gives up on a call that hangs", () =>
  Effect.gen(function* () {
    const { definition, started, stopped } = sample()
    const sent = []
    const answered = yield* Deferred.make()
    const stdin = async function* () {
      yield Buffer.from(`{oops\n${request(1, "hang", {})}${request(2, "echo", { title: "a" })}`)
    }
    const jsonLine = (message) =>
      Effect.as(sent.push(message) === 2 ? Deferred.succeed(answered, 1) : Effect.void, true)
    const serving = yield* Effect.fork(serve(definition, stdin, jsonLine))
    yield* Effect.zip(started, Deferred.await(answered))
    yield* Effect.race(Fiber.join(serving), Effect.forever(TestClock.adjust("1 second")))
    yield* stopped
    expect(sent).toMatchObject([
      { id: null, error: { code: -32700 } },
      { id: 2, result: { isError: false } }
    ])
  })
)

effectIt.effect("ends when its reader has left, though input stays open", () =>
  Effect.gen(function* () {
    let writes = 0
    const stdin = async function* () {
      yield Buffer.from(request(1, "echo", { title: "a" }))
      await new Promise(() => {})
    }
    yield* serve(sample().definition, stdin, () => Effect.sync(() => ++writes < 0))
    expect(writes).toBe(1)
  })
)
