import * as Effect from "effect/Effect"
import { People, shaped } from "../../schemas/shwarm/replies.js"
import { table } from "../../schemas/view.js"
import { onStatusApi } from "../../services/shwarm/generations.js"
import { command } from "../kernel/Command.js"
import { json, nodeArg, nodeHere } from "./params.js"

export const people = command({
  summary: "List the people who have joined a node (status API)",
  example: "shwarm people minecraft-in-doom",
  params: { node: nodeArg },
  run: ({ node }) =>
    Effect.gen(function* () {
      const { path } = yield* nodeHere(node)
      return yield* shaped(People)(yield* onStatusApi(path, "list of people", (shwarm) => shwarm.people(path)))
    }),
  text: ({ json: { people } }) =>
    people.length === 0
      ? "Nobody has joined."
      : table(people, {
          Name: (it) => it.name + (it.author ? " (author)" : ""),
          Posts: (it) => it.posts,
          Upvotes: (it) => it.upvotes,
          "Joined by": (it) => it.joined_by
        }),
  remark: ({ json: { people, total } }) => (total ?? 0) > people.length && `These are ${people.length} of ${total}.`,
  json
})
