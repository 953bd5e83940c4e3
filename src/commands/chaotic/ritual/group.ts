import * as Effect from "effect/Effect"
import { selectionModes } from "../../../schemas/chaotic/enums.js"
import type { RitualGroup } from "../../../schemas/chaotic/ritualGroups.js"
import { table } from "../../../schemas/view.js"
import { call } from "../../../services/chaotic/Tracker.js"
import { command } from "../../kernel/Command.js"
import { Arg, Flag } from "../../kernel/Param.js"
import { deleteOnceConfirmed, done, listing, requireChanges } from "../shared.js"
import { commands } from "../tree.js"

const name = Arg.text("name", "The group's name")
const mode = Flag.choice("--mode", "How it picks among its members", selectionModes)

const list = command({
  summary: "List the project's ritual groups",
  example: "chaotic ritual group list",
  run: () => call("ritualGroups.list", {}),
  ...listing<RitualGroup>("No ritual groups.", (groups) =>
    table(groups, { NAME: (group) => group.name, MODE: (group) => group.selection_mode })
  )
})

const create = command({
  summary: "Create a group, of whose rituals only some fall due each time",
  example: "chaotic ritual group create audits --mode round_robin",
  params: { name, selection_mode: mode.default("random_one") },
  run: (group) => call("ritualGroups.create", group),
  text: ({ name }) => done("Created", `the ritual group ${name}`)
})

const update = command({
  summary: "Change a ritual group",
  example: "chaotic ritual group update audits --new-name checks",
  params: { group: name, name: Flag.text("--new-name", "Its new name"), selection_mode: mode },
  run: ({ group, ...changes }) =>
    Effect.zipRight(requireChanges(changes), call("ritualGroups.update", { group, ...changes })),
  text: ({ name }) => done("Updated", `the ritual group ${name}`)
})

const remove = command({
  summary: "Delete a group, after which each of its rituals always applies",
  example: "chaotic ritual group delete audits --yes",
  params: { group: name },
  run: (target) =>
    deleteOnceConfirmed({
      find: call("ritualGroups.get", target),
      question: (name) => `Delete the ritual group ${name}?`,
      remove: (id) => call("ritualGroups.delete", { group: id })
    }),
  text: ({ name }) => done("Deleted", `the ritual group ${name}`)
})

export const group = commands({
  summary: "Manage groups that pick among rituals",
  children: { list, create, update, delete: remove }
})
