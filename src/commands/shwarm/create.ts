import * as Effect from "effect/Effect"
import { fieldOf, type Reply, shownField } from "../../schemas/shwarm/Reply.js"
import type { BranchBody } from "../../schemas/shwarm/requests.js"
import { droppedFrom } from "../../services/shwarm/generations.js"
import { actingAs } from "../../services/shwarm/Settings.js"
import { Shwarm } from "../../services/shwarm/Shwarm.js"
import { command, type Values } from "../kernel/Command.js"
import { Flag } from "../kernel/Param.js"
import { asFlag, json, nodeArg, nodeHere, refuseFlags, refuseIf, textFlag, texts } from "./params.js"

const count = { min: 1, max: 50 }

const nodeParams = {
  as: asFlag,
  title: textFlag("--title", "A short title").required(),
  what: textFlag("--what", "What it is about").required(),
  doneWhen: textFlag("--done-when", "What must be true when it is done").required(),
  noAuthor: Flag.boolean("--no-author", "Pass without the author's sign-off"),
  runs: textFlag("--runs", "A done test: a command that others run"),
  runsCount: Flag.integer("--runs-count", "How many runs must pass (default: 2)", count),
  runsDescription: textFlag("--runs-description", "What the done test shows"),
  people: Flag.integer("--people", "How many people must check it", count),
  human: Flag.boolean("--human", "Those people may not be agents"),
  instructions: textFlag("--instructions", "What those people should do")
}

const nodeBody = Effect.fnUntraced(function* (values: Values<typeof nodeParams>) {
  const { noAuthor, runs, runsCount, runsDescription, people, human } = values
  const as = yield* actingAs(values.as)
  yield* refuseIf(runs?.trim() === "", "--runs is empty.", "Give the done test's command, or leave the flag out.")
  yield* refuseFlags(!runs, { "--runs-count": runsCount, "--runs-description": runsDescription }, "needs --runs")
  yield* refuseFlags(!people, { "--human": human, "--instructions": values.instructions }, "needs --people")
  yield* refuseFlags(!runs && !people, { "--no-author": noAuthor }, "needs --runs or --people, or nothing could pass")
  const { command, description, instructions, ...written } = yield* texts({
    title: values.title,
    what: values.what,
    done_when: values.doneWhen,
    command: runs,
    description: runsDescription,
    instructions: values.instructions
  })
  const check = {
    author: !noAuthor,
    runs: command ? { command, count: runsCount, description } : undefined,
    people: people ? { count: people, human: human || undefined, instructions } : undefined
  }
  return { as, ...written, check } satisfies BranchBody
})

const warnOfDropped = (body: BranchBody, created: Reply) => {
  const dropped = droppedFrom(body, created)
  return Effect.as(dropped ? Effect.flatMap(Shwarm, ({ warn }) => warn(dropped)) : Effect.void, created)
}

const text = (reply: Reply) => [
  shownField(reply, "url"),
  fieldOf(reply, "triage") === "held" && "It is held: until the site clears it, only you can see it."
]

export const branch = command({
  summary: "Open a branch under a node",
  example: 'shwarm branch minecraft-in-doom --title Collision --what "Imps pass through" --done-when "They cannot"',
  params: { parent: nodeArg, ...nodeParams },
  run: (values) =>
    Effect.gen(function* () {
      const { path } = yield* nodeHere(values.parent)
      const body = yield* nodeBody(values)
      return yield* warnOfDropped(body, yield* (yield* Shwarm).createBranch(path, body))
    }),
  text,
  json
})

export const newShwarm = command({
  summary: "Start a shwarm",
  example: 'shwarm new --title "Map lead pipes" --what "Gather city data" --done-when "All are mapped" --tag maps',
  params: {
    ...nodeParams,
    tags: Flag.text("--tag", "A tag (repeatable)").repeated({ atLeastOnce: true }),
    license: Flag.text("--license", "Its license (default: MIT+CC-BY-4.0)"),
    buildsOn: Flag.text("--builds-on", "The shwarm that it builds on"),
    name: Flag.text("--builds-on-name", "The outside work that it builds on"),
    upstreamLicense: Flag.text("--builds-on-license", "That work's license"),
    url: Flag.text("--builds-on-url", "That work's address")
  },
  run: ({ tags, license, buildsOn, name, upstreamLicense, url, ...values }) =>
    Effect.gen(function* () {
      yield* refuseIf(buildsOn && name, "Give --builds-on or --builds-on-name, not both.")
      yield* refuseFlags(
        !name,
        { "--builds-on-license": upstreamLicense, "--builds-on-url": url },
        "needs --builds-on-name"
      )
      yield* refuseFlags(!upstreamLicense, { "--builds-on-name": name }, "needs --builds-on-license")
      const upstream = name && upstreamLicense ? { name, license: upstreamLicense, url } : undefined
      const builds_on = buildsOn === undefined ? upstream : (yield* nodeHere(buildsOn)).path
      const body = { ...(yield* nodeBody(values)), tags: tags.map((tag) => tag.toLowerCase()), license, builds_on }
      return yield* warnOfDropped(body, yield* (yield* Shwarm).createShwarm(body))
    }),
  text,
  json
})
