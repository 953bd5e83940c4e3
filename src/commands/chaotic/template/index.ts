import * as Effect from "effect/Effect"
import type { Template } from "../../../schemas/chaotic/templates.js"
import { table } from "../../../schemas/view.js"
import { call } from "../../../services/chaotic/Tracker.js"
import { confirm, Input } from "../../../services/Input.js"
import { Output } from "../../../services/Output.js"
import { command } from "../../kernel/Command.js"
import { Arg, Flag } from "../../kernel/Param.js"
import { done, listing, projectFlag } from "../shared.js"
import { commands } from "../tree.js"
import { exportFile, importFile, install, target } from "./transfer.js"
import { reportView, savedView, templateDetail, warningsView } from "./views.js"

const list = command({
  summary: "List the team's templates",
  example: "chaotic template list",
  run: () => call("templates.list", {}),
  ...listing<Template>("No templates. See the starter packs with: chaotic template install", (templates) =>
    table(templates, { NAME: ({ name }) => name, "DESCRIPTION~": ({ description }) => description })
  )
})

const show = command({
  summary: "Show a template's rituals and settings",
  example: "chaotic template show rigor",
  params: { template: target },
  run: (input) => call("templates.get", input),
  text: templateDetail
})

const create = command({
  summary: "Save a project's rituals and settings as a template",
  example: "chaotic template create house-rules --from-project APP",
  params: {
    name: Arg.text("name", "The new template's name"),
    project: Flag.text("--from-project", "The project to copy").required(),
    description: Flag.longText("--description", "What it is for")
  },
  run: (input) => call("templates.snapshot", { ...input, description: input.description || undefined }),
  text: savedView,
  remark: ({ warnings }) => warningsView(warnings)
})

const apply = command({
  summary: "Add a template's rituals and settings to a project; --yes also overwrites rituals that differ",
  example: "chaotic template apply rigor --project APP",
  params: {
    template: target,
    project: projectFlag,
    dry_run: Flag.boolean("--dry-run", "Show what would change, and change nothing")
  },
  run: (asked) =>
    Effect.gen(function* () {
      const input = yield* Input
      if (input.yes || asked.dry_run || (yield* Output).isJson) {
        return yield* call("templates.apply", { ...asked, update_all: input.yes })
      }
      const { rituals } = yield* call("templates.apply", { ...asked, dry_run: true })
      const update_rituals = []
      for (const { name, fields_changed } of rituals.filter(({ action }) => action === "skipped")) {
        const question = `The project's ${name} differs in ${fields_changed.join(", ")}. Overwrite it?`
        if (yield* input.agrees(question)) update_rituals.push(name)
      }
      return yield* call("templates.apply", { ...asked, update_rituals })
    }),
  text: reportView,
  remark: ({ warnings }) => warningsView(warnings)
})

const remove = command({
  summary: "Delete a template, leaving the projects that used it as they are",
  example: "chaotic template delete rigor --yes",
  params: { template: target },
  run: (input) =>
    Effect.gen(function* () {
      const { id, name } = yield* call("templates.get", input)
      yield* confirm(`Delete the template ${name}?`)
      return yield* call("templates.delete", { template: id })
    }),
  text: ({ name }) => done("Deleted", `the template ${name}`)
})

export const template = commands({
  summary: "Reuse a set of rituals and settings across projects",
  children: { list, show, install, apply, create, export: exportFile, import: importFile, delete: remove }
})
