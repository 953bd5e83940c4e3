import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Layer from "effect/Layer"
import * as Scope from "effect/Scope"
import { Links } from "../../services/shwarm/Links.js"
import type { ShwarmClient } from "../../services/shwarm/ShwarmClient.js"

export interface McpServerOptions {
  readonly client: ShwarmClient
  /** The name to act as unless a call gives another. */
  readonly as?: string
  /** Whether tools may download links on this machine or its network. */
  readonly allowPrivateLinks?: boolean
}

/** What `shwarm mcp` serves, for any of the official SDK's transports. The SDK is loaded by `connect`. */
export class McpServer {
  readonly #scope = Effect.runSync(Scope.make())

  constructor(private readonly options: McpServerOptions) {}

  async connect(transport: Transport): Promise<void> {
    const { client, as, allowPrivateLinks } = this.options
    const [{ makeServer }, { definition }] = await Promise.all([import("../server.js"), import("./definition.js")])
    const services = Layer.merge(client.layer, Links.layer({ allowPrivate: allowPrivateLinks }))
    const server = await makeServer(definition(as)).pipe(
      Scope.extend(this.#scope),
      Effect.provide(services),
      Effect.runPromise
    )
    await server.connect(transport)
  }

  /** Interrupts the calls in progress and closes the transport. */
  close(): Promise<void> {
    return Effect.runPromise(Scope.close(this.#scope, Exit.void))
  }
}
