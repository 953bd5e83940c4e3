import * as Effect from "effect/Effect"
import { UsageError } from "../../../schemas/usage.js"
import { call } from "../../../services/chaotic/Tracker.js"
import { confirm, Input } from "../../../services/Input.js"
import { command } from "../../kernel/Command.js"
import { Arg, Flag } from "../../kernel/Param.js"
import { identifier } from "../issue/params.js"
import { done, hasChanges, nothingToChange, projectFlag, setOrClear } from "../shared.js"
import { document, sprintFlag } from "./params.js"
import { did, handleOf } from "./views.js"

const icon = Flag.text("--icon", "An emoji to go with its title")
const sprint = sprintFlag("The sprint that it belongs to")
const is_global = Flag.boolean("--global", "Make it the whole team's, and no project's")

export const create = command({
  summary: "Create a document",
  example: 'chaotic doc create "Login design" --content @design.md --icon 📐',
  params: {
    words: Arg.text("title", "Its title, in one or more words").repeated(),
    title: Flag.text("--title", "The title, if not given as the argument"),
    content: Flag.longText("--content, --body, --description", "Its text, in Markdown").default(""),
    icon: icon.default(""),
    project: projectFlag,
    sprint,
    is_global
  },
  run: ({ words, title: flagged, ...fields }) =>
    Effect.gen(function* () {
      const input = yield* Input
      const title = words.join(" ") || flagged || (input.canAsk ? yield* input.ask("Title: ") : "")
      if (title.trim() === "") {
        return yield* new UsageError({ message: "Missing <title>.", hint: 'For example: chaotic doc create "Design"' })
      }
      return yield* call("documents.create", {
        ...fields,
        title,
        content: fields.content || null,
        icon: fields.icon || null
      })
    }),
  text: (created) => did("Created", created)
})

export const update = command({
  summary: "Change a document",
  example: "chaotic doc update D-91 --content @design.md",
  params: {
    document,
    title: Flag.text("--title", "Its new title"),
    content: Flag.longText("--content", "Its new text, in Markdown"),
    icon,
    project: Flag.text("--project", "Move it to this project"),
    is_global,
    sprint,
    noSprint: Flag.boolean("--no-sprint", "Take it out of its sprint"),
    add_labels: Flag.text("-l, --label", "Add a label; repeatable").repeated(),
    remove_labels: Flag.text("--remove-label", "Remove a label; repeatable").repeated()
  },
  run: ({ document, is_global, noSprint, ...given }) =>
    Effect.gen(function* () {
      const project = yield* setOrClear("project", given.project, is_global, "global")
      const changes = { ...given, project, sprint: yield* setOrClear("sprint", given.sprint, noSprint) }
      if (hasChanges(changes)) return yield* call("documents.update", { document, ...changes })
      return { updated: false, document_id: (yield* call("documents.get", { document })).id }
    }),
  text: (result) => ("id" in result ? did("Updated", result) : nothingToChange),
  // An empty value is often a shell substitution that came out empty.
  remark: (result, { content }) =>
    "id" in result &&
    content?.trim() === "" &&
    `The content was cleared. The earlier text is in: chaotic doc history ${handleOf(result)}`
})

export const remove = command({
  summary: "Delete a document with its comments and revisions",
  example: "chaotic doc delete D-91 --yes",
  params: { document },
  run: (input) =>
    Effect.gen(function* () {
      const { id, title } = yield* call("documents.get", input)
      yield* confirm(`Delete the document "${title}"?`)
      return yield* call("documents.delete", { document: id })
    }),
  text: (_, { document }) => done("Deleted", `the document ${document}`)
})

export const link = command({
  summary: "Link a document to an issue",
  example: "chaotic doc link D-91 APP-12",
  params: { document, issue: identifier },
  run: (input) => call("documents.link", input),
  text: (_, { document, issue }) => done("Linked", `${document} to ${issue.toUpperCase()}`)
})

export const unlink = command({
  summary: "Remove the link between a document and an issue",
  example: "chaotic doc unlink D-91 APP-12",
  params: { document, issue: identifier },
  run: (input) => call("documents.unlink", input),
  text: (_, { document, issue }) => done("Unlinked", `${document} from ${issue.toUpperCase()}`)
})
