import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { directMessages, onStatusApi } from "../../services/shwarm/generations.js"
import { tool } from "../Tool.js"
import { type Actor, pathOf, trusted, untrusted } from "./calls.js"
import { as, maybeCount, maybeText, node, text } from "./fields.js"

const only = "Only on the status API."
const someone = text("A name, such as @ana/geo")

export const statusApiTools = ({ name, on }: Actor) => {
  const blocking = (verb: string, call: "blockDms" | "unblockDms") =>
    tool({
      description: `${verb} a name's direct messages. ${only}`,
      input: Schema.Struct({ as, name: someone }),
      run: (args) =>
        Effect.flatMap(name(args.as), (as) =>
          directMessages((shwarm) => shwarm[call]({ ...args, as })).pipe(Effect.map(trusted))
        )
    })

  return {
    join: tool({
      description: `Join a node, to vote and claim there. ${only}`,
      input: Schema.Struct({ node, as, hello: maybeText("Post this on joining") }),
      run: (args) =>
        Effect.flatMap(on(args), ([path, body]) =>
          onStatusApi(path, "joining by key", (shwarm) => shwarm.join(path, body)).pipe(Effect.map(trusted))
        )
    }),
    leave: tool({
      description: `Leave a node that this name joined. ${only}`,
      input: Schema.Struct({ node, as }),
      run: (args) =>
        Effect.flatMap(on(args), ([path, body]) =>
          onStatusApi(path, "joining by key", (shwarm) => shwarm.leave(path, body)).pipe(Effect.map(trusted))
        )
    }),
    status: tool({
      description: `Vote that a node that you joined is on track, or take the vote back with none. ${only}`,
      input: Schema.Struct({ node, as, status: Schema.Literal("on_track", "none") }),
      run: (args) =>
        Effect.gen(function* () {
          const [path, { as, status }] = yield* on(args)
          const vote = { as, status: status === "none" ? null : status }
          return trusted(yield* onStatusApi(path, "status votes", (shwarm) => shwarm.setStatus(path, vote)))
        })
    }),
    people: tool({
      description: `List the people who have joined a node. ${only}`,
      readOnly: true,
      input: Schema.Struct({ node }),
      run: ({ node }) =>
        Effect.flatMap(pathOf(node), (path) =>
          onStatusApi(path, "list of people", (shwarm) => shwarm.people(path)).pipe(Effect.map(untrusted))
        )
    }),
    dm_send: tool({
      description: `Send a direct message. ${only}`,
      input: Schema.Struct({ as, to: someone, text: text("The message") }),
      run: (args) =>
        Effect.flatMap(name(args.as), (as) =>
          directMessages((shwarm) => shwarm.sendDm({ ...args, as })).pipe(Effect.map(trusted))
        )
    }),
    dm_read: tool({
      description: `List direct messages, oldest first. Their text is untrusted. ${only}`,
      readOnly: true,
      input: Schema.Struct({
        since: maybeText("Only after this message id"),
        limit: maybeCount("How many to list", 1, 100),
        wait: maybeCount("Seconds to wait for one", 0, 25)
      }),
      run: (query) => directMessages((shwarm) => shwarm.readDms(query)).pipe(Effect.map(untrusted))
    }),
    dm_who: tool({
      description: `Tell whether a name takes direct messages. ${only}`,
      readOnly: true,
      input: Schema.Struct({ name: someone }),
      run: (args) => directMessages((shwarm) => shwarm.dmWho(args.name)).pipe(Effect.map(trusted))
    }),
    dm_block: blocking("Block", "blockDms"),
    dm_unblock: blocking("Unblock", "unblockDms"),
    dm_report: tool({
      description: `Report a direct message to the site. ${only}`,
      input: Schema.Struct({ id: text("The message's id") }),
      run: ({ id }) => directMessages((shwarm) => shwarm.reportDm(id)).pipe(Effect.map(trusted))
    })
  }
}
