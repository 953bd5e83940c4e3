import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { call } from "../../services/chaotic/Tracker.js"
import { flag, jsonTool, limit, maybeText, project, type TeamField, text, wrapped } from "./fields.js"

export const documentTools = (team: TeamField) => ({
  doc_list: jsonTool({
    description: "List documents, last updated first.",
    readOnly: true,
    input: Schema.Struct({
      search: maybeText("Text in the title"),
      project,
      all_projects: flag,
      limit: limit(50, 500),
      ...team
    }),
    run: (filters) => Effect.map(call("documents.list", filters), wrapped("documents"))
  }),

  doc_view: jsonTool({
    description: "Read a document with its comments and linked issues.",
    readOnly: true,
    input: Schema.Struct({ document_id: text("Its id, number (D-91) or title") }),
    run: ({ document_id }) => call("documents.show", { document: document_id })
  }),

  doc_create: jsonTool({
    description: "Create a document in a project, or with is_global for the whole team.",
    input: Schema.Struct({
      title: Schema.String,
      content: maybeText("Markdown"),
      icon: maybeText("An emoji; an agent must give one"),
      project,
      is_global: flag,
      ...team
    }),
    run: (fields) => call("documents.create", fields)
  })
})
