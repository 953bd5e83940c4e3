import * as Effect from "effect/Effect"
import type { Team } from "../../schemas/chaotic/teams.js"
import { block, fields, table } from "../../schemas/view.js"
import { choose } from "../../services/chaotic/settings/selection.js"
import { call } from "../../services/chaotic/Tracker.js"
import { command } from "../kernel/Command.js"
import { Arg, Flag } from "../kernel/Param.js"
import { memberCommands } from "./members.js"
import { done, listing } from "./shared.js"
import { commands } from "./tree.js"

const makeCurrent = (team: Team) => choose({ team: team.id })

const list = command({
  summary: "List your teams",
  example: "chaotic team list",
  run: () => call("teams.list", {}),
  ...listing<Team>("No teams. Make one with: chaotic team create <name> <key>", (teams) =>
    table(teams, { KEY: (team) => team.key, "NAME~": (team) => team.name, ID: (team) => team.id })
  )
})

const show = command({
  summary: "Show the current team",
  example: "chaotic team show",
  run: () => call("teams.get", {}),
  text: ({ name, key, id, description }) => [
    fields({ Name: name, Key: key, Id: id }),
    description ? ["", block(description)] : null
  ]
})

const create = command({
  summary: "Create a team and make it the current one",
  example: "chaotic team create Platform PLAT",
  params: {
    name: Arg.text("name", "The team's name").prompted(),
    key: Arg.text("key", "A key of 2 to 10 letters or digits").prompted(),
    description: Flag.longText("--description", "What it is for")
  },
  run: (team) => Effect.tap(call("teams.create", { ...team, key: team.key.toUpperCase() }), makeCurrent),
  text: ({ name, key }) => done("Created", `the team ${name} (${key}), which is now current`)
})

const use = command({
  summary: "Make a team the current one, and clear the current project",
  example: "chaotic team use PLAT",
  params: { team: Arg.text("team", "The team's name, key or id") },
  run: (input) => Effect.tap(call("teams.get", input), makeCurrent),
  text: ({ name, key }) => done("Using", `the team ${name} (${key})`)
})

export const team = commands({ summary: "Manage teams", children: { list, show, create, use, ...memberCommands } })
