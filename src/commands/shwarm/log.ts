import * as Effect from "effect/Effect"
import { NodeLog, shaped } from "../../schemas/shwarm/replies.js"
import { table } from "../../schemas/view.js"
import { Shwarm } from "../../services/shwarm/Shwarm.js"
import { command } from "../kernel/Command.js"
import { Flag } from "../kernel/Param.js"
import { json, nodeArg, nodeHere } from "./params.js"

export const log = command({
  summary: "List the key events of a node and its branches, newest first",
  example: "shwarm log minecraft-in-doom --all",
  params: {
    node: nodeArg,
    all: Flag.boolean("--all", "List every event"),
    before: Flag.text("--before", "List the events before this event id")
  },
  run: ({ node, all, before }) =>
    Effect.gen(function* () {
      const { path } = yield* nodeHere(node)
      const reply = yield* (yield* Shwarm).getNodeLog(path, { filter: all ? "all" : "key", before })
      return { ...(yield* shaped(NodeLog)(reply)), path }
    }),
  text: ({ json: { events } }) =>
    events.length === 0
      ? "No events."
      : table(events, { Time: (it) => it.at, Event: (it) => it.event, By: (it) => it.by, Detail: (it) => it.detail }),
  remark: ({ json: { next }, path }, { all }) =>
    (next && `Older events: shwarm log ${path}${all ? " --all" : ""} --before ${next}`) || undefined,
  json
})
