import * as Effect from "effect/Effect"
import { shownField } from "../../schemas/shwarm/Reply.js"
import { submit as submitWithLinks } from "../../services/shwarm/contributions.js"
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
  textFlag,
  texts
} from "./params.js"

const toCredit = (text: string) => {
  const [post = "", note] = text.split(/=(.*)/s)
  return note ? { post, note } : post
}

export const submit = command({
  summary: "Submit work for review (review API)",
  example:
    'shwarm submit minecraft-in-doom "fixed corners" --link https://example.org/fix.diff --how-to-check "run soak.sh"',
  params: {
    node: nodeArg,
    text: textArg("What the work does", true),
    as: asFlag,
    howToCheck: textFlag("--how-to-check", "How someone else can check it").required(),
    link: fileLinksFlag("--link", "Link a file"),
    repo: repoLinksFlag("--repo", "Link a repository"),
    builtOn: Flag.text("--built-on", "Credit a post: <post id>[=note] (repeatable)").repeated(),
    name: Flag.text("--release-name", "The release's name"),
    version: Flag.text("--release-version", "The release's version"),
    howToUse: textFlag("--release-how-to-use", "How to use the release")
  },
  run: ({ name, version, builtOn, ...values }) =>
    Effect.gen(function* () {
      const as = yield* actingAs(values.as)
      const { path } = yield* nodeHere(values.node)
      const links = yield* parseLinks(values.link, values.repo)
      yield* refuseIf(links.length === 0, "A submission needs at least one --link or --repo.")
      const { how_to_use, ...written } = yield* texts({
        text: values.text,
        how_to_check: values.howToCheck,
        how_to_use: values.howToUse
      })
      return yield* submitWithLinks(path, {
        as,
        ...written,
        links,
        built_on: builtOn.length > 0 ? builtOn.map(toCredit) : undefined,
        release: name || version || how_to_use ? { name, version, how_to_use } : undefined
      })
    }),
  text: (reply) => [
    `Submitted #${shownField(reply, "number")} (${shownField(reply, "hash")}).`,
    shownField(reply, "url")
  ],
  json
})
