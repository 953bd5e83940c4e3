import { Server } from "@modelcontextprotocol/sdk/server/index.js"
import * as Mcp from "@modelcontextprotocol/sdk/types.js"
import * as Cause from "effect/Cause"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as FiberSet from "effect/FiberSet"
import { version } from "../version.js"
import { InvalidArguments, type Tool } from "./Tool.js"

/** No resource has that address. */
export class UnknownResource extends Data.TaggedError("UnknownResource") {}

export interface Resources<E, R> {
  readonly fixed: ReadonlyArray<Mcp.Resource>
  readonly templates: ReadonlyArray<Mcp.ResourceTemplate>
  readonly read: (
    uri: string
  ) => Effect.Effect<{ readonly text: string; readonly mimeType: string }, E | UnknownResource, R>
}

interface Prompt<E, R> {
  readonly description: string
  readonly arguments: ReadonlyArray<Mcp.PromptArgument>
  /** Succeeds with the text of one message from the user. Required arguments are there. */
  readonly get: (args: Readonly<Record<string, string>>) => Effect.Effect<string, E | InvalidArguments, R>
}

/** What an MCP server offers, whatever carries it. */
export interface McpDefinition<E, R> {
  readonly name: string
  readonly instructions?: string
  readonly tools: Readonly<Record<string, Tool<E, R>>>
  readonly resources?: Resources<E, R>
  readonly prompts?: Readonly<Record<string, Prompt<E, R>>>
  /** How a failure is told: as a tool's result, or as the message of a resource's or a prompt's error. */
  readonly failure: (error: E | InvalidArguments) => { readonly text: string; readonly isError: boolean }
}

/** The SDK answers with a thrown error's `code` and `message`. Its own class repeats the code in the message. */
class ProtocolError extends Data.Error<{ readonly code: number; readonly message: string }> {}

const resourceNotFound = -32002

const named = <A>(kind: string, all: Readonly<Record<string, A>>, name: string) => {
  const found = Object.hasOwn(all, name) ? all[name] : undefined
  const message = `Unknown ${kind}. There are: ${Object.keys(all).join(", ")}.`
  return found ? Effect.succeed(found) : Effect.fail(new ProtocolError({ code: Mcp.ErrorCode.InvalidParams, message }))
}

/**
 * The SDK's server for a definition, not yet connected to a transport. Each request runs in a fiber of its own, with
 * the caller's services, until it ends, the client cancels it or the scope closes.
 */
export const makeServer = Effect.fnUntraced(function* <E, R>(definition: McpDefinition<E, R>) {
  const { name, instructions, tools, resources, prompts, failure } = definition
  const fork = yield* FiberSet.makeRuntime<R>()
  const capabilities = { tools: {}, ...(resources && { resources: {} }), ...(prompts && { prompts: {} }) }
  const server = new Server({ name, version }, { capabilities, instructions })
  yield* Effect.addFinalizer(() => Effect.promise(() => server.close()))

  const answer = <A>(signal: AbortSignal, effect: Effect.Effect<A, ProtocolError, R>) =>
    new Promise<A>((resolve, reject) => {
      signal.throwIfAborted()
      const fiber = fork(Effect.exit(effect))
      signal.addEventListener("abort", () => fiber.unsafeInterruptAsFork(fiber.id()))
      fiber.addObserver((exit) =>
        Exit.match(Exit.flatten(exit), { onSuccess: resolve, onFailure: (cause) => reject(Cause.squash(cause)) })
      )
    })

  const toProtocolError = (error: E | InvalidArguments | UnknownResource) => {
    if (error instanceof UnknownResource)
      return new ProtocolError({ code: resourceNotFound, message: "No such resource." })
    const code = error instanceof InvalidArguments ? Mcp.ErrorCode.InvalidParams : Mcp.ErrorCode.InternalError
    return new ProtocolError({ code, message: failure(error).text })
  }

  server.setRequestHandler(Mcp.ListToolsRequestSchema, () => ({
    tools: Object.entries(tools).map(([name, { description, inputSchema, readOnly }]) => ({
      name,
      description,
      inputSchema: inputSchema(),
      annotations: { readOnlyHint: readOnly }
    }))
  }))
  server.setRequestHandler(Mcp.CallToolRequestSchema, ({ params }, { signal }) =>
    answer(
      signal,
      Effect.gen(function* () {
        const tool = yield* named("tool", tools, params.name)
        const { text, isError } = yield* Effect.match(tool.call(params.arguments ?? {}), {
          onSuccess: (text) => ({ text, isError: false }),
          onFailure: failure
        })
        return { content: [{ type: "text" as const, text }], isError }
      })
    )
  )

  if (resources) {
    server.setRequestHandler(Mcp.ListResourcesRequestSchema, () => ({ resources: [...resources.fixed] }))
    server.setRequestHandler(Mcp.ListResourceTemplatesRequestSchema, () => ({
      resourceTemplates: [...resources.templates]
    }))
    server.setRequestHandler(Mcp.ReadResourceRequestSchema, ({ params: { uri } }, { signal }) =>
      answer(
        signal,
        Effect.mapBoth(resources.read(uri), {
          onSuccess: (content) => ({ contents: [{ uri, ...content }] }),
          onFailure: toProtocolError
        })
      )
    )
  }

  if (prompts) {
    server.setRequestHandler(Mcp.ListPromptsRequestSchema, () => ({
      prompts: Object.entries(prompts).map(([name, prompt]) => ({
        name,
        description: prompt.description,
        arguments: [...prompt.arguments]
      }))
    }))
    server.setRequestHandler(Mcp.GetPromptRequestSchema, ({ params: { name, arguments: args = {} } }, { signal }) =>
      answer(
        signal,
        Effect.gen(function* () {
          const prompt = yield* named("prompt", prompts, name)
          const missing = prompt.arguments.find((argument) => argument.required && !args[argument.name])
          const text = yield* Effect.mapError(
            missing ? new InvalidArguments({ message: `${missing.name}: is missing` }) : prompt.get(args),
            toProtocolError
          )
          return { messages: [{ role: "user" as const, content: { type: "text" as const, text } }] }
        })
      )
    )
  }

  return server
})
