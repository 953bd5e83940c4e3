import { relationTypes } from "../../../schemas/chaotic/enums.js"
import { call } from "../../../services/chaotic/Tracker.js"
import { command } from "../../kernel/Command.js"
import { Arg, Flag } from "../../kernel/Param.js"
import { done, listing } from "../shared.js"
import { identifier } from "./params.js"
import { relationTable } from "./views.js"

export const relations = command({
  summary: "List an issue's links",
  example: "chaotic issue relations APP-12",
  params: { issue: identifier },
  run: (input) => call("relations.list", input),
  ...listing("No links.", relationTable)
})

export const block = command({
  summary: "Record that one issue blocks another",
  example: "chaotic issue block APP-7 APP-12",
  params: {
    issue: Arg.text("identifier", "The issue that must be finished first"),
    related: Arg.text("blocked_identifier", "The issue that waits for it"),
    relation_type: Flag.choice("--type", "The kind of link", relationTypes).default("blocks")
  },
  run: (input) => call("relations.create", input),
  text: ({ relation_type }, { issue, related }) =>
    done("Linked", `${issue.toUpperCase()} ${relation_type} ${related.toUpperCase()}`)
})

export const unblock = command({
  summary: "Remove a link between two issues",
  example: "chaotic issue unblock APP-12 APP-7",
  params: { issue: identifier, relation: Arg.text("relation_id", "The link's id, or the issue at its other end") },
  run: (input) => call("relations.delete", input),
  text: ({ identifier }) => done("Removed", `the link from ${identifier}`)
})
