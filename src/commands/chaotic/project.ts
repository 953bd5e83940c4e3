import * as Effect from "effect/Effect"
import { estimateScales, unestimatedHandlings } from "../../schemas/chaotic/enums.js"
import type { Project } from "../../schemas/chaotic/projects.js"
import { block, fields, table } from "../../schemas/view.js"
import { choose } from "../../services/chaotic/settings/selection.js"
import { call } from "../../services/chaotic/Tracker.js"
import { command } from "../kernel/Command.js"
import { Arg, Flag } from "../kernel/Param.js"
import { done, hasChanges, listing, nothingToChange, onOrOff, setOrClear } from "./shared.js"
import { reportView, warningsView } from "./template/views.js"
import { commands } from "./tree.js"

const target = Arg.text("project", "The project's key, name or id")

const settings = {
  description: Flag.longText("--description", "What it is for"),
  color: Flag.text("--color", "Its colour"),
  estimate_scale: Flag.choice("--estimate-scale", "The scale of its estimates", estimateScales),
  default_sprint_budget: Flag.integer("--default-sprint-budget", "The points that each new sprint may spend", {
    min: 1
  })
}

const makeCurrent = (project: Project) => choose({ team: project.team_id, project: project.id })

const list = command({
  summary: "List the team's projects",
  example: "chaotic project list",
  run: () => call("projects.list", {}),
  ...listing<Project>("No projects. Make one with: chaotic project create <name> <key>", (projects) =>
    table(projects, { KEY: (project) => project.key, "NAME~": (project) => project.name, ID: (project) => project.id })
  )
})

const show = command({
  summary: "Show a project; by default, the current one",
  example: "chaotic project show APP",
  params: { project: target.optional() },
  run: (input) => call("projects.get", input),
  text: (project) => [
    fields({
      Name: project.name,
      Key: project.key,
      Id: project.id,
      "Estimate scale": project.estimate_scale,
      Unestimated: project.unestimated_handling,
      "Sprint budget": project.default_sprint_budget ?? "unlimited"
    }),
    project.description ? ["", block(project.description)] : null
  ]
})

const create = command({
  summary: "Create a project and make it the current one",
  example: 'chaotic project create "Mobile app" MOB',
  params: {
    name: Arg.text("name", "The project's name").prompted(),
    key: Arg.text("key", "The prefix of its issue numbers, 2 to 10 letters or digits").prompted(),
    ...settings,
    color: settings.color.default("#6366f1"),
    estimate_scale: settings.estimate_scale.default("fibonacci"),
    template: Flag.text("--template", "Start from this template or starter pack")
  },
  run: ({ template, ...given }) =>
    Effect.gen(function* () {
      const input = { ...given, key: given.key.toUpperCase() }
      const { project, report } =
        template === undefined
          ? { project: yield* call("projects.create", input), report: undefined }
          : yield* call("templates.startProject", { ...input, template })
      yield* makeCurrent(project)
      return { ...project, template_applied: report }
    }),
  text: ({ name, key, template_applied }) => [
    done("Created", `the project ${name} (${key}), which is now current`),
    template_applied && reportView(template_applied)
  ],
  remark: ({ template_applied }) => warningsView(template_applied?.warnings)
})

const use = command({
  summary: "Make a project the current one",
  example: "chaotic project use APP",
  params: { project: target },
  run: (input) => Effect.tap(call("projects.get", input), makeCurrent),
  text: ({ name, key }) => done("Using", `the project ${name} (${key})`)
})

const update = command({
  summary: "Change the current project",
  example: "chaotic project update --default-sprint-budget 20",
  params: {
    name: Flag.text("--name", "Its new name"),
    ...settings,
    unlimited: Flag.boolean("--no-default-sprint-budget", "Let new sprints spend without limit"),
    unestimated_handling: Flag.choice(
      "--unestimated-handling",
      "What closing an issue with no estimate does",
      unestimatedHandlings
    ),
    bindsPeople: Flag.boolean("--human-rituals-required", "Hold people at a terminal to issue rituals too"),
    sparesPeople: Flag.boolean("--no-human-rituals-required", "Hold them only to checked rituals")
  },
  run: ({ unlimited, bindsPeople, sparesPeople, ...given }) =>
    Effect.gen(function* () {
      const default_sprint_budget = yield* setOrClear("default-sprint-budget", given.default_sprint_budget, unlimited)
      const human_rituals_required = yield* onOrOff("human-rituals-required", bindsPeople, sparesPeople)
      const changes = { ...given, default_sprint_budget, human_rituals_required }
      return yield* hasChanges(changes) ? call("projects.update", changes) : call("projects.get", {})
    }),
  text: ({ key }, { unlimited, bindsPeople, sparesPeople, ...given }) =>
    unlimited || bindsPeople || sparesPeople || hasChanges(given)
      ? done("Updated", `the project ${key}`)
      : nothingToChange
})

export const project = commands({ summary: "Manage projects", children: { list, show, create, use, update } })
