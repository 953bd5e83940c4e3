import * as Effect from "effect/Effect"
import type { Label } from "../../schemas/chaotic/labels.js"
import { table } from "../../schemas/view.js"
import { call } from "../../services/chaotic/Tracker.js"
import { command } from "../kernel/Command.js"
import { Arg, Flag } from "../kernel/Param.js"
import { deleteOnceConfirmed, done, hasChanges, listing, nothingToChange } from "./shared.js"
import { commands } from "./tree.js"

const target = Arg.text("label", "The label's name, its id or the start of its id")
const color = Flag.text("--color", "Its colour")
const description = Flag.longText("--description", "What it means")

const list = command({
  summary: "List the team's labels",
  example: "chaotic label list",
  run: () => call("labels.list", {}),
  ...listing<Label>("No labels.", (labels) =>
    table(labels, {
      "NAME~": (label) => label.name,
      COLOR: (label) => label.color,
      "DESCRIPTION~": (label) => label.description
    })
  )
})

const create = command({
  summary: "Create a label",
  example: 'chaotic label create bug --color "#ef4444"',
  params: { name: Arg.text("name", "The label's name").prompted(), color: color.default("#6366f1"), description },
  run: (wanted) =>
    Effect.gen(function* () {
      // Every tracker answers a name that it already has with that label, just as it answers a new one.
      const { items } = yield* call("labels.list", {})
      const label = yield* call("labels.create", wanted)
      return { label, isNew: !items.some(({ id }) => id === label.id) }
    }),
  json: ({ label }) => label,
  text: ({ label, isNew }) => isNew && done("Created", `the label ${label.name}`),
  remark: ({ label, isNew }) =>
    !isNew && `The label ${label.name} already exists, and is unchanged. To change it, use: chaotic label update`
})

const update = command({
  summary: "Change a label",
  example: "chaotic label update bug --name defect",
  params: { label: target, name: Flag.text("--name", "Its new name"), color, description },
  run: ({ label, ...changes }) =>
    hasChanges(changes) ? call("labels.update", { label, ...changes }) : call("labels.get", { label }),
  text: ({ name }, { label: _, ...changes }) =>
    hasChanges(changes) ? done("Updated", `the label ${name}`) : nothingToChange
})

const remove = command({
  summary: "Delete a label, taking it off every issue",
  example: "chaotic label delete bug --yes",
  params: { label: target },
  run: ({ label }) =>
    deleteOnceConfirmed({
      find: call("labels.get", { label }),
      question: (name) => `Delete the label ${name}?`,
      remove: (id) => call("labels.delete", { label: id })
    }),
  text: ({ name }) => done("Deleted", `the label ${name}`)
})

export const label = commands({ summary: "Manage labels", children: { list, create, update, delete: remove } })
