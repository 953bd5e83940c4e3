import * as Effect from "effect/Effect"
import { agentName } from "../../schemas/shwarm/names.js"
import { Links } from "../../services/shwarm/Links.js"
import { Settings } from "../../services/shwarm/Settings.js"
import { streamingCommand } from "../kernel/Command.js"
import { Flag } from "../kernel/Param.js"
import { asFlag } from "./params.js"

export const mcp = streamingCommand({
  summary: "Serve shwarm's tools to an MCP client on stdio",
  example: "shwarm mcp --as @you/agent",
  params: {
    as: asFlag,
    allowPrivate: Flag.boolean("--allow-private-links", "Let tools download links on this machine or its network")
  },
  endsOnSignal: true,
  run: ({ as, allowPrivate }) =>
    Effect.gen(function* () {
      const name = as === undefined ? (yield* Settings).savedName : yield* agentName(as)
      const [{ serveStdio }, { definition }] = yield* Effect.promise(() =>
        Promise.all([import("../../mcp/stdio.js"), import("../../mcp/shwarm/definition.js")])
      )
      yield* Effect.provide(serveStdio(definition(name)), Links.layer({ allowPrivate }))
      return 0
    })
})
