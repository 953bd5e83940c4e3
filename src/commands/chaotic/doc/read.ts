import * as Effect from "effect/Effect"
import type { Document } from "../../../schemas/chaotic/documents.js"
import { documentPath } from "../../../schemas/chaotic/pages.js"
import { block, bold, table } from "../../../schemas/view.js"
import { call } from "../../../services/chaotic/Tracker.js"
import { command, streamingCommand } from "../../kernel/Command.js"
import { Flag } from "../../kernel/Param.js"
import { listing, projectFlag, when } from "../shared.js"
import { document, sprintFlag } from "./params.js"
import { documentDetail, documentTable } from "./views.js"

export const list = command({
  summary: "List the project's documents, last updated first",
  example: "chaotic doc list --all --search design",
  params: {
    search: Flag.text("--search", "Only those with this text in their title"),
    project: projectFlag,
    sprint: sprintFlag("Only this sprint's"),
    all_projects: Flag.boolean("--all", "Those of every project and of the whole team")
  },
  run: (input) => call("documents.list", input),
  ...listing<Document>("No documents match.", documentTable)
})

export const show = command({
  summary: "Show a document with its linked issues and comments",
  example: "chaotic doc show D-91",
  params: { document, noComments: Flag.boolean("--no-comments", "Leave out the comments") },
  run: ({ document }) => call("documents.show", { document }),
  json: (found, { noComments }) => (noComments ? { ...found, comments: undefined } : found),
  text: (found, { noComments }) => documentDetail(found, !noComments)
})

export const history = command({
  summary: "List a document's revisions, or show one",
  example: "chaotic doc history D-91 --version 2",
  params: { document, version: Flag.integer("-v, --version", "Show this revision's text", { min: 0 }) },
  run: ({ document, version }) =>
    Effect.gen(function* () {
      return yield* version === undefined
        ? call("documents.revisions", { document })
        : call("documents.revision", { document, version })
    }),
  json: (found) => ("items" in found ? found.items : found),
  text: (found) =>
    "items" in found
      ? table(found.items, {
          VERSION: (revision) => revision.version,
          WHEN: (revision) => when(revision.created_at),
          "BY~": (revision) => revision.author_name,
          "TITLE~": (revision) => revision.title
        })
      : [bold(found.title), found.content ? ["", block(found.content)] : null]
})

export const open = streamingCommand({
  summary: "Open a document's page in the browser",
  example: "chaotic doc open D-91",
  params: { document },
  streams: false,
  endsOnSignal: true,
  run: (input) =>
    Effect.gen(function* () {
      const { id } = yield* call("documents.get", input)
      const { showPage } = yield* Effect.promise(() => import("../showPage.js"))
      return yield* showPage(documentPath(id), { about: { id } })
    })
})
