import type { Agent } from "../../schemas/chaotic/agents.js"
import { table } from "../../schemas/view.js"
import { call } from "../../services/chaotic/Tracker.js"
import { command } from "../kernel/Command.js"
import { Arg, Flag } from "../kernel/Param.js"
import { deleteOnceConfirmed, done, listing, secretView } from "./shared.js"
import { commands } from "./tree.js"

const target = Arg.text("agent", "The agent's name, its id or the start of its id")

const list = command({
  summary: "List the team's agents",
  example: "chaotic agent list",
  run: () => call("agents.list", {}),
  ...listing<Agent>("No agents.", (agents) =>
    table(agents, {
      ID: (agent) => agent.id,
      "NAME~": (agent) => agent.name,
      SCOPE: (agent) => (agent.agent_project_id ? "project" : "team"),
      "PARENT~": (agent) => agent.parent_user_name
    })
  )
})

const create = command({
  summary: "Create an agent and its first API key",
  example: "chaotic agent create reviewer",
  params: {
    name: Arg.text("name", "The agent's name").prompted(),
    project_only: Flag.boolean("-p, --project", "Confine it to the current project")
  },
  run: (agent) => call("agents.create", agent),
  text: ({ name, api_key }) => secretView(done("Created", `the agent ${name}, whose key is:`), api_key)
})

const remove = command({
  summary: "Delete an agent and its keys; what it wrote stays",
  example: "chaotic agent delete reviewer --yes",
  params: { agent: target },
  run: ({ agent }) =>
    deleteOnceConfirmed({
      find: call("agents.get", { agent }),
      question: (name) => `Delete the agent ${name} and its keys?`,
      remove: (id) => call("agents.delete", { agent: id })
    }),
  text: ({ name }) => done("Deleted", `the agent ${name}`)
})

const createKey = command({
  summary: "Add an API key to an agent",
  example: "chaotic agent keys create reviewer",
  params: { agent: target },
  run: (input) => call("agents.createKey", input),
  text: ({ key }, { agent }) => secretView(done("Created", `a key for ${agent}:`), key)
})

export const agent = commands({
  summary: "Manage agents",
  children: {
    list,
    create,
    delete: remove,
    keys: commands({ summary: "Manage agents' keys", children: { create: createKey } })
  }
})
