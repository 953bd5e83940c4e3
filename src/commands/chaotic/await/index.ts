import * as Either from "effect/Either"
import { isIssueIdentifier, isUuid } from "../../../schemas/chaotic/names.js"
import { streamingCommand } from "../../kernel/Command.js"
import { Arg, Flag } from "../../kernel/Param.js"
import { projectFlag } from "../shared.js"
import { commands } from "../tree.js"
import { filterFlags, wait, waitFlags } from "./wait.js"

const readIdentifier = (word: string) =>
  isIssueIdentifier(word) || isUuid(word) ? Either.right(word) : Either.left("an issue's identifier, such as APP-12")

const readName = (word: string) => (word.trim() === "" ? Either.left("a key, a name or an id") : Either.right(word))

const issue = streamingCommand({
  summary: "Wait for an event on one issue",
  example: "chaotic await issue APP-12 --type commented --timeout 30m --json",
  params: { name: Arg.custom("identifier", "The issue, such as APP-12", "ID", readIdentifier), ...waitFlags },
  run: ({ name, ...flags }) => wait({ kind: "issue", name }, flags)
})

const issues = streamingCommand({
  summary: "Wait for an event on any issue of a project",
  example: "chaotic await issues --type created",
  params: { name: projectFlag, ...waitFlags, ...filterFlags },
  run: ({ name, ...flags }) => wait({ kind: "issues", name }, flags)
})

const doc = streamingCommand({
  summary: "Wait for an event on one document",
  example: "chaotic await doc D-91 --type commented",
  params: { name: Arg.custom("document", "The document's number, title or id", "NAME", readName), ...waitFlags },
  run: ({ name, ...flags }) => wait({ kind: "doc", name }, flags)
})

const docs = streamingCommand({
  summary: "Wait for an event on any document of the team",
  example: "chaotic await docs --type created",
  params: { ...waitFlags, author: filterFlags.author, label: filterFlags.label, sprint: filterFlags.sprint },
  run: (flags) => wait({ kind: "docs" }, flags)
})

const sprint = streamingCommand({
  summary: "Wait for an event of one sprint or on anything in it",
  example: "chaotic await sprint APP-S24 --type sprint_completed",
  params: {
    name: Arg.custom("sprint", "The sprint (default: the current one)", "NAME", readName).optional(),
    ...waitFlags
  },
  run: ({ name, ...flags }) => wait({ kind: "sprint", name }, flags)
})

const ritual = streamingCommand({
  summary: "Wait for one ritual to be attested, run, approved or rejected",
  example: "chaotic await ritual design-review --ticket APP-12 --type approved,rejected",
  params: {
    name: Arg.custom("ritual", "The ritual's name", "NAME", readName),
    issue: Flag.text("--ticket", "Only on this issue, whose waiting claim or close then counts too"),
    ...waitFlags
  },
  run: ({ name, issue, ...flags }) => wait({ kind: "ritual", name, issue }, flags)
})

const rituals = streamingCommand({
  summary: "Wait for an event on any ritual of the project, or on a claim or close that waits for one",
  example: "chaotic await rituals --type intent_opened",
  params: { ...waitFlags, ...filterFlags },
  run: (flags) => wait({ kind: "rituals" }, flags)
})

const anythingIn = (kind: "project" | "team") =>
  streamingCommand({
    summary: `Wait for any event in a ${kind}`,
    example: `chaotic await ${kind} --timeout 1h`,
    params: {
      name: Arg.custom(kind, `The ${kind} (default: the current one)`, "NAME", readName).optional(),
      ...waitFlags,
      ...filterFlags
    },
    run: ({ name, ...flags }) => wait({ kind, name }, flags)
  })

export const awaitGroup = commands({
  summary: "Block until something happens, print it and exit",
  children: {
    issue,
    issues,
    doc,
    docs,
    sprint,
    ritual,
    rituals,
    project: anythingIn("project"),
    team: anythingIn("team")
  }
})
