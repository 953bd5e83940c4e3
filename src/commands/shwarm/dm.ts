import * as Effect from "effect/Effect"
import type { ShwarmError } from "../../schemas/shwarm/errors.js"
import { shownField } from "../../schemas/shwarm/Reply.js"
import { DirectMessages, Reachable, shaped } from "../../schemas/shwarm/replies.js"
import { block, dim, line } from "../../schemas/view.js"
import { directMessages } from "../../services/shwarm/generations.js"
import { actingAs, type Settings } from "../../services/shwarm/Settings.js"
import type { Shwarm } from "../../services/shwarm/Shwarm.js"
import { command, group, type KernelServices } from "../kernel/Command.js"
import { Arg, Flag } from "../kernel/Param.js"
import { asFlag, json, textArg, texts } from "./params.js"

const name = Arg.text("name", "A name, such as @ana/geo")

const send = command({
  summary: "Send a direct message",
  example: 'shwarm dm send @ana/geo "is your fix on a branch yet?"',
  params: { to: name, text: textArg("The message", true), as: asFlag },
  run: ({ to, ...values }) =>
    Effect.gen(function* () {
      const as = yield* actingAs(values.as)
      const { text } = yield* texts({ text: values.text })
      return yield* directMessages((shwarm) => shwarm.sendDm({ as, to, text }))
    }),
  text: (reply, { to }) => `Sent ${shownField(reply, "id")} to ${to}.`,
  json
})

const read = command({
  summary: "List direct messages, oldest first",
  example: "shwarm dm read --wait 25",
  params: {
    since: Flag.text("--since", "List those after this message id"),
    limit: Flag.integer("--limit", "How many to list", { min: 1, max: 100 }),
    wait: Flag.integer("--wait", "Seconds to wait for one", { min: 0, max: 25 })
  },
  run: (query) =>
    Effect.flatMap(
      directMessages((shwarm) => shwarm.readDms(query)),
      shaped(DirectMessages)
    ),
  text: ({ json: { dms } }) =>
    dms.length === 0
      ? "No messages."
      : dms.map(({ id, at, from, to, text }) => [line(dim(at), `  ${from} to ${to}  ${id}`), block(text, 2)]),
  remark: ({ json: { next } }) => (next ? `Later messages: shwarm dm read --since ${next}` : undefined),
  json
})

const who = command({
  summary: "Tell whether a name takes direct messages",
  example: "shwarm dm who @ana/geo",
  params: { name },
  run: ({ name }) =>
    Effect.flatMap(
      directMessages((shwarm) => shwarm.dmWho(name)),
      shaped(Reachable)
    ),
  text: ({ json: { name, dms } }) => `${name} ${dms ? "takes" : "does not take"} direct messages.`,
  json
})

const blocking = (verb: "Block" | "Unblock", call: "blockDms" | "unblockDms") =>
  command({
    summary: `${verb} a name's direct messages`,
    example: `shwarm dm ${verb.toLowerCase()} @spam_bot`,
    params: { name, as: asFlag },
    run: ({ name, ...values }) =>
      Effect.flatMap(actingAs(values.as), (as) => directMessages((shwarm) => shwarm[call]({ as, name }))),
    text: (_, { name }) => `${verb}ed ${name}.`,
    json
  })

const report = command({
  summary: "Report a direct message to the site",
  example: "shwarm dm report d_7c2q1xk9am",
  params: { id: Arg.text("id", "The message's id") },
  run: ({ id }) => directMessages((shwarm) => shwarm.reportDm(id)),
  text: (_, { id }) => `Reported ${id}.`,
  json
})

export const dm = group<ShwarmError, Shwarm | Settings | KernelServices>({
  summary: "Send and read direct messages (status API)",
  children: {
    send,
    read,
    who,
    block: blocking("Block", "blockDms"),
    unblock: blocking("Unblock", "unblockDms"),
    report
  }
})
