import { writeFileSync } from "node:fs"
import { resolve } from "node:path"
import * as Effect from "effect/Effect"
import { attempt } from "../../../schemas/attempt.js"
import type { InputOf } from "../../../schemas/chaotic/contract.js"
import { Invalid } from "../../../schemas/chaotic/errors.js"
import { findPack, packNotFound, packs } from "../../../schemas/chaotic/packs.js"
import { block, dim, table } from "../../../schemas/view.js"
import { call } from "../../../services/chaotic/Tracker.js"
import { Host } from "../../../services/Host.js"
import { Input } from "../../../services/Input.js"
import { command } from "../../kernel/Command.js"
import { Arg, Flag } from "../../kernel/Param.js"
import { done } from "../shared.js"
import { droppedKeys, fileOf, fromYaml, toYaml } from "./file.js"
import { savedView, warningsView } from "./views.js"

export const target = Arg.text("name", "The template's name")

const name = Flag.text("--name", "Save it under this name instead")

export const exportFile = command({
  summary: "Write a template as YAML",
  example: "chaotic template export rigor --output rigor.yaml",
  params: { template: target, output: Flag.text("-o, --output", "Write to this file instead of stdout") },
  run: ({ template, output }) =>
    Effect.gen(function* () {
      const file = fileOf(yield* call("templates.get", { template }))
      const text = yield* toYaml(file)
      const path = output && resolve((yield* Host).cwd, output)
      if (path) yield* attempt("write", path, () => writeFileSync(path, text))
      return { file, text }
    }),
  json: ({ file }) => file,
  text: ({ text }, { output }) => (output ? done("Wrote", output) : block(text))
})

export const importFile = command({
  summary: "Save a template from a YAML file",
  example: "chaotic template import rigor.yaml --name strict",
  params: { path: Arg.text("file", "The file (- for stdin)"), name },
  run: ({ path, name }) =>
    Effect.gen(function* () {
      const input = yield* Input
      const file = yield* fromYaml(path, yield* path === "-" ? input.stdin : input.file(path))
      const { description, version, sections } = file
      const missing = (name ?? file.name) == null ? "name" : sections === undefined ? "sections" : undefined
      if (missing) {
        const hint = missing === "name" ? "Add one, or give --name." : "Put rituals and settings under sections."
        return yield* new Invalid({ code: "bad_template", message: `${path} has no "${missing}" key.`, hint })
      }
      const given = { name: name ?? file.name, description, body: { version, sections: sections ?? {} } }
      const template = yield* call("templates.create", given as InputOf<"templates.create">).pipe(
        // The file has its version and sections at the top, where the operation has them in a body.
        Effect.catchTag(
          "Invalid",
          ({ code, message, details }) =>
            new Invalid({ code, details, message: message.replace(/^(body\.)?/gm, () => `${path}: `) })
        )
      )
      return { template, dropped: droppedKeys(file, { ...fileOf(template), description }) }
    }),
  json: ({ template }) => template,
  text: ({ template }) => savedView(template),
  remark: ({ dropped }) => warningsView(dropped.map((key) => `Ignored ${key}, which is not a key of a template.`))
})

export const install = command({
  summary: "Save a starter pack as a template; with no pack, list them",
  example: "chaotic template install rigor",
  params: { pack: Arg.text("pack", "The pack's name").optional(), name },
  run: ({ pack: asked, name }) =>
    Effect.gen(function* () {
      if (asked === undefined) return packs.map(({ name, description }) => ({ name, description }))
      const pack = findPack(asked) ?? (yield* packNotFound("starter pack", asked))
      return yield* call("templates.create", { ...pack, name: name ?? pack.name })
    }),
  text: (result) =>
    "id" in result
      ? savedView(result)
      : [
          table(result, { PACK: (pack) => pack.name, "FOR~": (pack) => pack.description }),
          dim("Next: chaotic template install <pack>")
        ]
})
