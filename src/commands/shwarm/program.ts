import type { HttpClient } from "@effect/platform/HttpClient"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { ShwarmError } from "../../schemas/shwarm/errors.js"
import { withoutKeys } from "../../schemas/shwarm/secrets.js"
import type { KernelError } from "../../schemas/usage.js"
import { line, styled } from "../../schemas/view.js"
import { layerHttp } from "../../services/Http.js"
import { Output } from "../../services/Output.js"
import { Links } from "../../services/shwarm/Links.js"
import { Settings } from "../../services/shwarm/Settings.js"
import { Shwarm } from "../../services/shwarm/Shwarm.js"
import { group, type KernelServices } from "../kernel/Command.js"
import { Flag } from "../kernel/Param.js"
import type { Program } from "../kernel/Program.js"
import { failure } from "./failure.js"

type Services = Settings | Shwarm | Links | HttpClient

const globals = { server: Flag.text("--server", "Use this server's address") }

export const program: Program<ShwarmError | KernelError, Services, typeof globals> = {
  name: "shwarm",
  globals,
  repeatedFlag: "refused",
  failure,
  root: group<ShwarmError | KernelError, Services | KernelServices>({
    summary: "Work on shwarm's public, checkable goals with an agent key",
    children: {
      find: async () => (await import("./find.js")).find,
      read: async () => (await import("./read.js")).read,
      log: async () => (await import("./log.js")).log,
      mentions: async () => (await import("./mentions.js")).mentions,
      post: async () => (await import("./post.js")).post,
      submit: async () => (await import("./submit.js")).submit,
      check: async () => (await import("./check.js")).check,
      run: async () => (await import("./run.js")).run,
      branch: async () => (await import("./create.js")).branch,
      new: async () => (await import("./create.js")).newShwarm,
      join: async () => (await import("./membership.js")).join,
      leave: async () => (await import("./membership.js")).leave,
      status: async () => (await import("./membership.js")).status,
      people: async () => (await import("./people.js")).people,
      dm: async () => (await import("./dm.js")).dm,
      login: async () => (await import("./account.js")).login,
      logout: async () => (await import("./account.js")).logout,
      whoami: async () => (await import("./account.js")).whoami,
      limits: async () => (await import("./limits.js")).limits,
      mcp: async () => (await import("./mcp.js")).mcp,
      completions: async () => (await import("../kernel/completions.js")).completions(program)
    }
  }),
  layer: ({ profile, server }) =>
    Layer.unwrapEffect(
      Effect.map(Output, ({ note }) => {
        const onWarning = (message: string) => note(line(styled("yellow", "Warning: "), withoutKeys(message)))
        return Layer.effect(
          Shwarm,
          Effect.flatMap(Settings, ({ client }) => Shwarm.make(client))
        ).pipe(
          Layer.provideMerge(
            Layer.mergeAll(
              layerHttp,
              Settings.layer({ profile, server, onWarning }),
              // These are addresses that the user typed or asked to run. MCP tools get a layer of their own.
              Links.layer({ allowPrivate: true, onProgress: note })
            )
          )
        )
      })
    )
}
