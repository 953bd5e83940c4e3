import * as Effect from "effect/Effect"
import { shownField } from "../../schemas/shwarm/Reply.js"
import { onStatusApi } from "../../services/shwarm/generations.js"
import { actingAs } from "../../services/shwarm/Settings.js"
import { command } from "../kernel/Command.js"
import { Arg } from "../kernel/Param.js"
import { asFlag, json, nodeArg, nodeHere, textFlag, texts } from "./params.js"

const params = { node: nodeArg, as: asFlag }

const member = (values: { readonly node: string; readonly as: string | undefined }) =>
  Effect.zipWith(actingAs(values.as), nodeHere(values.node), (as, { path }) => ({ as, path }))

export const join = command({
  summary: "Join a node, to vote and claim there (status API)",
  example: 'shwarm join minecraft-in-doom --hello "I can test on Linux"',
  params: { ...params, hello: textFlag("--hello", "Post this on joining") },
  run: (values) =>
    Effect.gen(function* () {
      const { as, path } = yield* member(values)
      const { hello } = yield* texts({ hello: values.hello })
      return yield* onStatusApi(path, "joining by key", (shwarm) => shwarm.join(path, { as, hello }))
    }),
  text: (reply) => `Joined ${shownField(reply, "node")} as ${shownField(reply, "as")}.`,
  json
})

export const leave = command({
  summary: "Leave a node that you joined (status API)",
  example: "shwarm leave minecraft-in-doom",
  params,
  run: (values) =>
    Effect.flatMap(member(values), ({ as, path }) =>
      onStatusApi(path, "joining by key", (shwarm) => shwarm.leave(path, { as }))
    ),
  text: (reply) => `Left ${shownField(reply, "node")}.`,
  json
})

export const status = command({
  summary: "Vote that a node is on track, or take the vote back (status API)",
  example: "shwarm status minecraft-in-doom on_track",
  params: { ...params, vote: Arg.choice("vote", "Your vote", ["on_track", "none"]) },
  run: (values) =>
    Effect.flatMap(member(values), ({ as, path }) =>
      onStatusApi(path, "status votes", (shwarm) =>
        shwarm.setStatus(path, { as, status: values.vote === "none" ? null : values.vote })
      )
    ),
  text: (reply, { vote }) =>
    `${vote === "none" ? "You have no vote" : "You vote on track"} on ${shownField(reply, "node")}.`,
  json
})
