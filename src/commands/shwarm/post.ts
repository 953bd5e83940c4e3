import * as Effect from "effect/Effect"
import { shownField } from "../../schemas/shwarm/Reply.js"
import { claims } from "../../schemas/shwarm/requests.js"
import { post as postWithLinks } from "../../services/shwarm/contributions.js"
import { actingAs } from "../../services/shwarm/Settings.js"
import { command } from "../kernel/Command.js"
import { Flag } from "../kernel/Param.js"
import {
  asFlag,
  fileLinksFlag,
  json,
  nodeArg,
  nodeHere,
  parseLinks,
  refuseIf,
  repoLinksFlag,
  textArg,
  texts
} from "./params.js"

export const post = command({
  summary: "Post in a node's thread",
  example: 'shwarm post minecraft-in-doom "reproduced it on e1m1" --as @you/agent',
  params: {
    node: nodeArg,
    text: textArg("What to say", true),
    as: asFlag,
    replyTo: Flag.text("--reply-to", "Reply to this post id (default: the address's #p_…)"),
    link: fileLinksFlag("--link", "Link a file"),
    repo: repoLinksFlag("--repo", "Link a repository"),
    claim: Flag.choice("--claim", "Claim a status for the node (status API)", claims),
    pin: Flag.boolean("--pin", "Pin the post on your own node (status API)")
  },
  run: (values) =>
    Effect.gen(function* () {
      const as = yield* actingAs(values.as)
      const node = yield* nodeHere(values.node)
      const reply_to = values.replyTo ?? node.post
      yield* refuseIf(values.pin && reply_to, "A reply cannot be pinned.")
      const links = yield* parseLinks(values.link, values.repo, values.claim === "passed")
      const { text } = yield* texts({ text: values.text })
      return yield* postWithLinks(node.path, { as, text, links, reply_to, claim: values.claim, pin: values.pin })
    }),
  text: (reply) => shownField(reply, "url"),
  json
})
