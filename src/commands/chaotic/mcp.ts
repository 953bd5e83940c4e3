import * as Effect from "effect/Effect"
import { editUnlessOutdated } from "../../services/chaotic/checks/close.js"
import { layerSelected } from "../../services/chaotic/connect.js"
import { Host } from "../../services/Host.js"
import { Output } from "../../services/Output.js"
import { streamingCommand } from "../kernel/Command.js"
import { projectFlag } from "./shared.js"

export const mcp = streamingCommand({
  summary: "Serve the tracker's tools to an MCP client on stdio",
  example: "chaotic mcp --project APP",
  params: { project: projectFlag },
  endsOnSignal: true,
  run: ({ project }) =>
    Effect.gen(function* () {
      const [{ serveStdio }, { definition }] = yield* Effect.promise(() =>
        Promise.all([import("../../mcp/stdio.js"), import("../../mcp/chaotic/definition.js")])
      )
      yield* serveStdio(definition("stdio", editUnlessOutdated)).pipe(
        Effect.provide(layerSelected({ alwaysAgent: true })),
        // The protocol's messages go out whole, whatever the global flags say.
        Effect.provideServiceEffect(Output, Output.make(true)),
        Effect.updateService(Host, (host) =>
          project ? { ...host, env: { ...host.env, CHAOTIC_PROJECT: project } } : host
        )
      )
      return 0
    })
})
